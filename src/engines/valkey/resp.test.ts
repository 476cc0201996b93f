import { expect, test } from 'vitest';
import { decode, encode, Refusal } from './resp.ts';

test('a reply is read only once all of it has arrived', () => {
  const bytes = Buffer.from('*5\r\n$5\r\né\r\nx\r\n:7\r\n$-1\r\n*1\r\n+OK\r\n-ERR no\r\n');
  for (let length = 0; length < bytes.length; length++) expect(decode(bytes.subarray(0, length))).toBeUndefined();
  expect(decode(Buffer.concat([bytes, Buffer.from('+next\r\n')]))).toEqual({
    reply: ['é\r\nx', '7', null, ['OK'], new Refusal('ERR no')],
    end: bytes.length,
  });
});

test('a word with line breaks stays one word', () => {
  expect(decode(Buffer.from(encode(['SET', 'é\r\nFLUSHALL', 1])))?.reply).toEqual(['SET', 'é\r\nFLUSHALL', '1']);
});

test('another protocol is an error', () => {
  expect(() => decode(Buffer.from('HTTP/1.1 400 Bad Request\r\n'))).toThrow('not from Valkey');
});
