import { expect, test } from 'vitest';
import { configText, typed } from './syntax.ts';

test("a user's text stays one string", () => {
  expect(configText({ password: '"}\n$HOME\\é', 'a\nb': 1 })).toBe(
    String.raw`password: "\x22\x7d\x0a\x24HOME\x5c\xc3\xa9"` + '\n' + String.raw`"a\x0ab": 1` + '\n',
  );
});

test('numbers and booleans among the parameters lose their quotes, and nothing else does', () => {
  expect(typed({ a: '12', b: 'on', c: 'false', d: '10s', e: '1\n' })).toEqual({
    a: 12,
    b: true,
    c: false,
    d: '10s',
    e: '1\n',
  });
});
