import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { moveOutOfRoot } from './inheritance.ts';
import { readVolume, withinLimit } from './scout.ts';

const scout = {
  landmarks: 'a mark',
  holdsData: (directory) => existsSync(join(directory, 'mark')),
  inspect: async () => ({ leads: true, obstacles: [], notes: [] }),
};

function volumeWith(...files) {
  const root = mkdtempSync(join(tmpdir(), 'volume-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  return root;
}

test.each([
  [['mark', 'below/mark'], { directory: '.', leads: true }],
  [['a/b/c/d/mark', 'lost+found/mark'], { directory: 'a/b/c/d' }],
  [['a/b/c/d/e/mark'], { obstacles: [expect.stringContaining('no folder within 4 levels holds a mark')] }],
  [['one/mark', 'two/mark'], { obstacles: [expect.stringContaining('there is data in one and two')] }],
  [['mark', '.baton/state'], { obstacles: [expect.stringContaining("a member's before")] }],
])('a volume with %j', async (files, report) => {
  expect(await readVolume(volumeWith(...files), scout, {})).toMatchObject(report);
});

test('a report that is too long loses its notes first, and stays JSON', () => {
  const texts = Array.from({ length: 5 }, () => 'é'.repeat(2000));
  const said = withinLimit({ obstacles: texts, notes: texts });
  expect(Buffer.byteLength(said)).toBeLessThanOrEqual(4096);
  expect(JSON.parse(said)).toMatchObject({ obstacles: { length: 3 }, notes: [] });
});

test('data moves out of the root, also when an earlier move was cut short', async () => {
  const root = volumeWith('.baton/lock', 'lost+found/x', 'engine/moved', 'left/behind', '.hidden');
  await moveOutOfRoot(root, join(root, 'engine'));
  expect(readdirSync(root)).toEqual(['.baton', 'engine', 'lost+found']);
  expect(readdirSync(join(root, 'engine'))).toEqual(['.hidden', 'left', 'moved']);
});
