import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { adminSetName } from '../../src/api/rbd-mirror.ts';
import { subjectsOf } from '../../src/control/subjects.ts';
import { adviserFrom } from '../../src/dashboard/advice.ts';
import { verdictOn } from '../../src/dashboard/verdict.ts';
import { clusterIn, outage } from './dashboard.ts';

const advise = adviserFrom(readFileSync('docs/troubleshooting.md', 'utf8'));
const verdictOf = ([cluster, set], changes = []) =>
  verdictOn({ subject: subjectsOf([cluster], [], [set])[0], open: [], changes, advise, now: Date.now() });
const fault = (type, reason, message = 'm') => ({ faults: { [type]: { reason, message } } });

test.each([
  ['all is well', 'Running', {}, 'well', false],
  ['a failover under way', 'Failed', { ...outage('m'), seconds: 2 }, 'down', false],
  ['an outage that lasts', 'Failed', outage('m'), 'down', true, 'Bring back the leader'],
  ["a handover's pause", 'Updating', { ...fault('Available', 'HandingOver'), seconds: 1 }, 'busy', false],
  ['a planned pause that does not end', 'Updating', fault('Available', 'Fencing'), 'down', true],
  ['a long first start', 'Creating', fault('Available', 'Recovering'), 'busy', false],
  [
    'a slow start after a stop',
    'Updating',
    { faults: { Available: { reason: 'Fencing', message: 'm' }, Ready: { reason: 'Starting', message: 'm' } } },
    'busy',
    false,
  ],
  ['claims of two datasets', 'Creating', fault('Available', 'MixedDatasets'), 'down', true, 'Delete those'],
  [
    'a first start that cannot go on',
    'Failed',
    { ...outage('a cannot be scheduled'), status: { hasBeenReady: false } },
    'degraded',
    true,
    'scheduler',
  ],
  ['a member that rewinds', 'Degraded', fault('Degraded', 'MembersDown', 'a is rewinding'), 'degraded', false, 'Wait'],
  ['a stop', 'Stopped', fault('Available', 'Stopped'), 'stopped', false],
  [
    'a lost member',
    'Degraded',
    fault('Degraded', 'MembersDown', 'a cannot be scheduled'),
    'degraded',
    true,
    'scheduler',
  ],
  [
    'a member on its way back',
    'Degraded',
    fault('Degraded', 'MembersDown', 'a is catching up'),
    'degraded',
    false,
    'Wait',
  ],
  ['a refused spec', 'Running', { ...fault('UpToDate', 'InvalidSpec'), seconds: 1 }, 'stuck', true, 'Write what'],
  ['an image that is refused', 'Running', fault('UpToDate', 'VersionRefused'), 'stuck', true],
  ['Ceph out of reach for a moment', 'Updating', { ...fault('UpToDate', 'CephNotReady'), seconds: 1 }, 'busy', false],
  ['Ceph out of reach', 'Updating', fault('UpToDate', 'CephNotReady'), 'stuck', true],
  ['what no work explains', 'Updating', fault('Ready', 'Joining'), 'busy', false, 'Wait'],
  ['a change that is paused', 'Running', fault('UpToDate', 'Paused'), 'well', false],
  [
    'a filling disk',
    'Running',
    { remarks: { DiskPressure: { reason: 'VolumeFull', message: 'm' } } },
    'risk',
    true,
    '`storage.size`',
  ],
])('%s', (_, phase, more, severity, needsYou, advice = '') => {
  const [cluster, set] = clusterIn('c', phase, more);
  const verdict = verdictOf([cluster, set]);
  expect(verdict).toMatchObject({ severity, needsYou });
  expect(verdict.problems[0]?.advice ?? '').toContain(advice);
});

const failover = (streak) => ({ kind: 'Failover', detail: 'a crashed', at: new Date().toISOString(), streak });

test('it tells of a failover, and of a first start, as work under way', () => {
  const status = { servedEpoch: 1, record: { epoch: 2, leader: 'b', change: failover(1) } };
  expect(verdictOf(clusterIn('c', 'Failed', { ...outage('m'), status })).work.message).toBe(
    'a crashed. b is taking over.',
  );
  const copying = { ...fault('Ready', 'MembersNotReady', 'b is copying'), status: { hasBeenReady: false } };
  expect(verdictOf(clusterIn('c', 'Creating', copying))).toMatchObject({
    problems: [],
    work: { message: 'b is copying' },
  });
});

test('a leader that keeps failing is a risk, by the record or by what was seen', () => {
  const withStreak = (streak) =>
    clusterIn('c', 'Running', { status: { servedEpoch: 2, record: { epoch: 2, change: failover(streak) } } });
  const seen = (minutes) => Array(3).fill({ kind: 'election', at: Date.now() - minutes * 60_000 });
  const verdicts = [
    verdictOf(withStreak(2)),
    verdictOf(withStreak(3)),
    verdictOf(clusterIn('c'), seen(20)),
    verdictOf(clusterIn('c'), seen(40)),
  ];
  expect(verdicts.map(({ severity }) => severity)).toEqual(['well', 'risk', 'risk', 'well']);
});

test('no advice leans on the row before it', () => {
  const reasons = [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/`(\w+)`/g)].map(([, reason]) => reason);
  const leaning = reasons.filter((reason) =>
    /^The same|^As for/.test(advise('RbdMirror', { reason, message: '' }) ?? ''),
  );
  expect(leaning).toEqual([]);
});

test('an RbdMirror whose daemons never ran has no outage, although its admin pod is ready', () => {
  const [object, set] = clusterIn('c', 'Failed', fault('Available', 'VersionRefused'));
  const admin = { ...set, metadata: { ...set.metadata, name: adminSetName('c') } };
  const [subject] = subjectsOf([], [{ ...object, kind: 'RbdMirror' }], [admin]);
  expect(verdictOn({ subject, open: [], changes: [], advise, now: Date.now() }).severity).not.toBe('down');
});
