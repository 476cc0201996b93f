import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seconds } from '../../src/cli/options.ts';
import { table } from '../../src/cli/output/table.ts';
import { clip, printable, widthOf, wrap } from '../../src/cli/output/text.ts';
import { amount, duration } from '../../src/cli/output/units.ts';
import { changesBetween, frameOf } from '../../src/cli/progress/render.ts';

const red = (text) => `\u001b[31m${text}\u001b[39m`;
const now = new Date('2026-01-01T00:01:05Z');
const progress = {
  title: 'restart orders',
  phase: 'Running',
  count: '1/3',
  since: '2026-01-01T00:00:00Z',
  message: 'The leader goes last.',
  members: [
    { name: 'orders-postgres-0', phase: 'Pending' },
    { name: 'orders-postgres-1', phase: 'Succeeded', message: 'restarted' },
    {
      name: 'orders-postgres-2',
      phase: 'Running',
      message: 'not scheduled: 0/3 nodes are available: 3 have too little memory',
    },
  ],
};

test('a frame has a line for each member, and wraps what does not fit', () => {
  expect(frameOf(progress, 80, now, true).join('\n')).toMatchInlineSnapshot(`
    "› restart orders  Running  1/3  1m5s
      · orders-postgres-0  Waiting
      ✓ orders-postgres-1  restarted
      › orders-postgres-2  not scheduled: 0/3 nodes are available: 3 have too little
                           memory
      The leader goes last."
  `);
});

test('no frame is wider than its terminal, or drops a word', () => {
  for (let width = 40; width <= 120; width++) {
    const lines = frameOf(progress, width, now, false);
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
    expect(lines.join(' ').replaceAll(/ +/g, ' ')).toContain(progress.members[2].message);
  }
});

test('nothing from the cluster can steer a terminal', () => {
  const text = 'a\u001b[2Jb\u009bc\u202ed\r\ne';
  const hostile = {
    ...progress,
    title: text,
    message: `${text}.`,
    members: [{ name: text, phase: 'Running', message: text }],
  };
  expect(printable(text)).toBe('a\\u001b[2Jb\\u009bc\\u202ed e');
  expect([...frameOf(hostile, 80, now, false), ...changesBetween(undefined, hostile)].join('')).not.toMatch(
    /[\p{Cc}\u202e]/u,
  );
});

test('wrapping keeps every character, within the width', () => {
  const words = fc.array(fc.stringMatching(/^[a-z.]{1,40}$/)).map((all) => all.join(' '));
  fc.assert(
    fc.property(words, fc.integer({ min: 10, max: 60 }), (text, width) => {
      const lines = wrap(text, width);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
      expect(lines.filter((line) => line.length > width)).toEqual([]);
    }),
  );
});

test('colour takes no room in a table, and survives a cut', () => {
  expect(
    table([
      ['NAME', 'X'],
      [red('a'), 'y'],
    ]),
  ).toEqual(['NAME   X', `${red('a')}      y`]);
  expect(clip(`a${red('bcdef')}g`, 4)).toBe(`a${red('bc…')}`);
});

test('durations and amounts', () => {
  expect([-5, 45, 200, 725, 7200, 187_200].map((value) => duration(value * 1000))).toEqual([
    '0s',
    '45s',
    '3m20s',
    '12m',
    '2h',
    '2d4h',
  ]);
  expect(['0', '90s', '1h30m', '2d'].map(seconds)).toEqual([0, 90, 5400, 172_800]);
  expect([0n, 1023n, 1024n, 5n << 29n].map((value) => amount(value, 'bytes'))).toEqual([
    '0 B',
    '1023 B',
    '1.0 KiB',
    '2.5 GiB',
  ]);
  expect([1n, 2n].map((value) => amount(value, 'entries'))).toEqual(['1 entry', '2 entries']);
});
