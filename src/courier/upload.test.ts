import { randomBytes } from 'node:crypto';
import { Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checked } from './download.ts';
import { feed } from './tool.ts';
import { upload } from './upload.ts';
import { compressing } from './zstandard.ts';

const LIMITS = { partBytes: 4, partsPerFile: 5 };

/** It reads each part late, as a network would, so a buffer that is used again too soon shows. */
function slowBucket() {
  const [files, abandoned] = [new Map<string, Buffer>(), []];
  const beginUpload = async (name) => {
    const parts = [];
    return {
      putPart: async (number, body) => void (parts[number - 1] = await setImmediate().then(() => Buffer.from(body))),
      finish: async () => void files.set(name, Buffer.concat(parts)),
      abandon: async () => void abandoned.push(name),
    };
  };
  return { files, abandoned, beginUpload, url: '', stream: (name) => [files.get(name)] };
}

async function* breaking(bytes) {
  yield randomBytes(bytes);
  throw new Error('it broke');
}

test('any stream comes back the same, in files whose names sort in order', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(30), { minLength: 1 }), async (lengths) => {
      const [bucket, chunks, read] = [slowBucket(), lengths.map((length) => randomBytes(length)), []];
      const stored = await upload(bucket, 'copy', chunks, () => {}, LIMITS);
      for await (const chunk of checked(bucket, stored)) read.push(chunk);
      expect(Buffer.concat(read)).toEqual(Buffer.concat(chunks));
      expect(stored.map(({ name }) => name)).toEqual([...bucket.files.keys()].toSorted());
    }),
    { seed: 1 },
  ));

test('a stream that breaks finishes no file', async () => {
  const bucket = slowBucket();
  await expect(upload(bucket, 'copy', breaking(9), () => {}, LIMITS)).rejects.toThrow('it broke');
  expect([bucket.files.size, bucket.abandoned]).toEqual([0, ['copy']]);
});

test.each([['cat'], ['true']])('%s does not succeed on input that turns out to be damaged', async (program) => {
  await expect(feed({ command: [program] }, breaking(2 ** 20), new AbortController().signal)).rejects.toThrow(
    'it broke',
  );
});

test('a compressor that ends early fails the copy', async () => {
  const quitter: Transform = new Transform({ transform: () => quitter.push(null) });
  await expect(buffer(compressing([Buffer.alloc(8 * 2 ** 20)], quitter))).rejects.toThrow('ended before the copy');
});
