import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Memo } from './memo.ts';

function newMemo() {
  const directory = mkdtempSync(join(tmpdir(), 'baton-emqx-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return { memo: new Memo(directory, 'a', z.object({ key: z.string() })), file: join(directory, 'baton-a.json') };
}

test('a memo has a format, and only its owner may read it', () => {
  const { memo, file } = newMemo();
  memo.write({ key: 'hunter2' });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ format: 1, key: 'hunter2' });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(memo.read()).toEqual({ key: 'hunter2' });
});

test.each([
  ['{"format":2,"key":"hunter2"}', 'has format 2, from a newer Baton: upgrade the operator'],
  ['{"format":1,"key":hunter2}', 'is damaged: delete it, or rebuild the member'],
  ['{"format":1}', 'is damaged: delete it, or rebuild the member'],
])('%s is refused without being quoted', (text, why) => {
  const { memo, file } = newMemo();
  writeFileSync(file, text);
  expect(() => memo.read()).toThrow(new Error(`${file} ${why}`));
});
