import { describe, expect, test } from 'vitest';
import { readCatalogue } from './catalogue.ts';
import { choose } from './choice.ts';
import { isAheadOf } from './history.ts';
import { claim, noteEpoch } from './ownership.ts';
import { expiredBy } from './retention.ts';

/** A bucket in memory. */
function folderOf(files: Map<string, Buffer>, path = '') {
  const below = () =>
    [...files.keys()]
      .filter((key) => key.startsWith(path))
      .toSorted()
      .map((key) => key.slice(path.length));
  return {
    url: `s3://b/${path}`,
    within: (name) => folderOf(files, `${path}${name}/`),
    files: () => below().map((name) => ({ name, bytes: files.get(path + name).length })),
    folders: async () => [...new Set(below().map((name) => name.split('/')[0]))],
    read: async (name) => files.get(path + name),
    create: async (name, body) => !files.has(path + name) && Boolean(files.set(path + name, body)),
  };
}

const owner = { namespace: 'ns', set: 'db', engine: 'postgres', driver: 'postgres', version: '15.2' };
const day = (n) => new Date(Date.UTC(2026, 0, n)).toISOString();
const first = [{ epoch: 1, start: '0' }];

/** Each dataset has backups by their day, which end at ten times that position unless they say otherwise. */
function bucket(datasets) {
  const files = new Map();
  const put = (name, document) => files.set(name, Buffer.from(JSON.stringify({ format: 1, ...document })));
  for (const [age, [id, { of, backups = {}, epochs = [first] }]] of Object.entries(datasets).entries()) {
    put(`${id}/dataset.json`, { owner: { ...owner, ...of }, uids: [], createdAt: day(age + 1) });
    for (const lineage of epochs) put(`${id}/epochs/${lineage.at(-1).epoch}.json`, { lineage });
    for (const [n, more] of Object.entries(backups)) {
      const folder = `${id}/backups/0${n}-b${n}`;
      const copy = {
        files: [{ name: 'copy', bytes: 1, sha256: '' }],
        rawBytes: 1,
        log: { end: `${n}0`, lineage: first },
      };
      files.set(`${folder}/copy`, Buffer.from('x'));
      const about = { id: '', name: `b${n}`, version: '15.1', member: 'db-1', startedAt: day(n), completedAt: day(n) };
      if (more !== 'unfinished') put(`${folder}/backup.json`, { ...about, ...copy, ...more });
    }
  }
  return folderOf(files);
}

const chosen = async (datasets, wish = {}) => {
  const choice = await choose(bucket(datasets), { owner, isOwnPlace: false, ...wish });
  return choice && `${choice.dataset.id}/${choice.backup.name}`;
};
const two = { backups: { 2: {}, 4: {} } };
const stranger = { ...two, of: { set: 'other' } };
const cutOff = { files: [{ name: 'copy', bytes: 9, sha256: '' }] };
const failedOver = { ...two, epochs: [first, [...first, { epoch: 2, start: '30' }]] };

test.each([
  ['the latest backup', { a: two }, {}, 'a/b4'],
  ['the last that ended before the time', { a: two }, { targetTime: '2026-01-03 23:00:00+00' }, 'a/b2'],
  ['the latest generation of its own', { a: two, b: two, c: stranger }, {}, 'b/b4'],
  ['the only Cluster that has written there', { a: stranger }, {}, 'a/b4'],
  ['a named backup of an earlier generation', { a: two, b: { backups: { 5: {} } } }, { backup: 'b2' }, 'a/b2'],
  [
    'the only Cluster with that backup',
    { a: stranger, b: { backups: { 5: {} }, of: { set: 'third' } } },
    { backup: 'b2' },
    'a/b2',
  ],
  ['no unfinished backup', { a: { backups: { 2: {}, 4: 'unfinished' } } }, {}, 'a/b2'],
  ['an older backup, where the log leads past a damaged one', { a: { backups: { 2: {}, 4: cutOff } } }, {}, 'a/b2'],
  ['no backup with writes that a failover gave up', { a: failedOver }, {}, 'a/b2'],
  [
    'a named backup, beside damage that it does not need',
    { a: { ...two, epochs: [[{ epoch: -1 }]] }, b: { of: { set: 7 } } },
    { dataset: 'a', backup: 'b2' },
    'a/b2',
  ],
  ['nothing, if it may start empty', { a: {} }, { ifMissing: 'Initialize' }, undefined],
])('a recovery chooses %s', async (_, datasets, wish, expected) => {
  expect(await chosen(datasets, wish)).toBe(expected);
});

test.each([
  [{}, {}, 'holds no backup'],
  [{ a: stranger, b: { ...two, of: { set: 'third' } } }, {}, 'a (ns/other) and b (ns/third): name one in dataset'],
  [{ a: stranger }, { isOwnPlace: true, ifMissing: 'Initialize' }, 'a prefix of its own'],
  [{ a: two, b: {} }, { ifMissing: 'Initialize' }, 'write dataset: "a"'],
  [{ a: stranger, b: { ...two, of: { set: 'third' } } }, { backup: 'b2' }, 'name one in dataset'],
  [{ a: two }, { dataset: 'z' }, 'has no dataset z'],
  [{ a: two }, { backup: 'b9' }, 'The latest are b2 and b4'],
  [{ a: { backups: { 2: cutOff } } }, { ifMissing: 'Initialize' }, 'is cut off'],
  [{ a: { backups: { 2: { log: undefined }, 4: cutOff } } }, {}, 'To recover an older backup, name it: b2'],
  [{ a: { backups: { 2: { format: 2 } } } }, {}, 'from a newer Baton'],
  [{ a: two }, { targetTime: day(1) }, `the earliest time that can be recovered is ${day(2)}`],
  [{ a: { ...two, of: { driver: 'valkey', engine: 'valkey' } } }, {}, 'is of the engine valkey'],
])('a recovery that is in doubt fails (%#)', async (datasets, wish, message) => {
  await expect(chosen(datasets, wish)).rejects.toThrow(message);
});

describe('retention', () => {
  const expired = async (dataset, cutOffDay) => {
    const { backups, logBefore } = expiredBy(
      await readCatalogue(bucket({ a: dataset }).within('a')),
      Date.parse(day(cutOffDay)),
    );
    return [backups.map(({ id }) => id), logBefore];
  };

  test.each([
    ['keeps all while the window reaches before the first', two, 1, [[], undefined]],
    ['keeps the last backup before the window', two, 3, [[], 20n]],
    ['keeps the last, however old', two, 30, [['02-b2'], 40n]],
    ['counts no damaged backup as the last', { backups: { 1: 'unfinished', 2: {}, 4: cutOff } }, 30, [['01-b1'], 20n]],
    ['counts none that a failover gave up', failedOver, 30, [[], 20n]],
    ['keeps all the log while there is no backup', {}, 30, [[], undefined]],
  ])('%s', async (_, dataset, cutOffDay, expected) => expect(await expired(dataset, cutOffDay)).toEqual(expected));
});

test("a set on copies of another's volumes is kept out of its folder", async () => {
  const dataset = bucket({}).within('a');
  const [founder, withNewClaims, createdAgain] = [
    ['set', 'a'],
    ['set', 'b'],
    ['heir', 'b'],
  ];
  for (const uids of [founder, withNewClaims, createdAgain, ['heir', 'c']]) await claim(dataset, owner, uids);
  for (const copy of [owner, owner, { ...owner, namespace: 'staging' }])
    await expect(claim(dataset, copy, ['copy', 'x'])).rejects.toThrow('belongs to db in namespace ns');
});

test('volumes that were rolled back in place are noticed by the epochs that they store', async () => {
  const dataset = bucket({}).within('a');
  const [own, copy] = ['50', '20'].map((start) => [...first, { epoch: 3, start }]);
  for (const lineage of [copy, copy]) await noteEpoch(dataset, lineage);
  await expect(noteEpoch(dataset, own)).rejects.toThrow('written from other volumes');
  const later = [...first, { epoch: 4, start: '20' }];
  expect([first, own, copy, later].map((lineage) => isAheadOf(copy, lineage))).toEqual([true, true, false, false]);
});
