import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { latestFileIn, strangeFilesIn } from './foreign-files.ts';

/** The snapshot is finished last, whenever it was taken. */
function folderWith({ takenAt, loggedAt }) {
  const path = mkdtempSync(join(tmpdir(), 'valkey-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  mkdirSync(join(path, 'appendonlydir'));
  for (const name of ['manifest', '1.base.rdb', '1.incr.aof']) {
    const file = join(path, 'appendonlydir', `appendonly.aof.${name}`);
    writeFileSync(file, '');
    utimesSync(file, loggedAt, loggedAt);
  }
  const head = Buffer.from('REDIS0011\xfa\x05ctime\xc2....', 'latin1');
  head.writeUInt32LE(takenAt, head.length - 4);
  writeFileSync(join(path, 'dump.rdb'), head);
  return path;
}

test('a snapshot counts only if it was begun after the last write to the log', () => {
  expect(latestFileIn(folderWith({ takenAt: 100, loggedAt: 100.5 }))?.kind).toBe('log');
  expect(latestFileIn(folderWith({ takenAt: 101, loggedAt: 100.5 }))?.kind).toBe('snapshot');
});

test('a log under another name is not overlooked', () => {
  const path = folderWith({ takenAt: 1, loggedAt: 1 });
  for (const name of ['appendonlydir/shop.aof.1.incr.aof', 'temp-7.rdb']) writeFileSync(join(path, name), '');
  expect(strangeFilesIn(path)).toEqual(['appendonlydir/shop.aof.1.incr.aof']);
});
