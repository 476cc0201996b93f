import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { filesOfTimelinesBeyond, parseLsn, recordEnd } from './wal.ts';

test.each([
  ['within a page', '0/7000028', 114, '0/70000A0'],
  ['up to the end of a page', '0/7001F88', 114, '0/7002000'],
  ['across a page', '0/7001FF8', 114, '0/7002088'],
  ['across a segment', '0/7FFFFF8', 114, '0/8000098'],
  ['from the start of a page', '0/7002000', 114, '0/7002090'],
  ['across 4 GiB', '0/FFFFFFF8', 114, '1/98'],
])('a record %s ends after its page headers and padding', (_, start, length, end) => {
  expect(recordEnd(parseLsn(start), length)).toBe(parseLsn(end));
});

test('only timelines that begin at or after a position are found, each history file last', async () => {
  const data = mkdtempSync(join(tmpdir(), 'baton-wal-'));
  onTestFinished(() => rmSync(data, { recursive: true }));
  mkdirSync(join(data, 'pg_wal'));
  const files = {
    '00000002.history': '1\t0/100\tno recovery target specified\n',
    '00000003.history': '1\t0/100\tno recovery target specified\n\n2\t0/200\tno recovery target specified\n',
    '000000020000000000000000': '',
    '000000030000000000000000': '',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(data, 'pg_wal', name), text);
  const beyond = async (lsn) => (await filesOfTimelinesBeyond(data, parseLsn(lsn))).map((path) => basename(path));

  expect(await beyond('0/208')).toEqual([]);
  expect(await beyond('0/200')).toEqual(['000000030000000000000000', '00000003.history']);
  expect(await beyond('0/80')).toHaveLength(4);
});
