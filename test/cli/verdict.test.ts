import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { subjectsOf } from '../../src/control/subjects.ts';
import { adviserFrom } from '../../src/dashboard/advice.ts';
import { verdictOn } from '../../src/dashboard/verdict.ts';
import { clusterIn, outage } from './dashboard.ts';

const advise = adviserFrom(readFileSync('docs/troubleshooting.md', 'utf8'));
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
  const verdict = verdictOn(subjectsOf([cluster], [], [set])[0], [], advise, Date.now());
  expect(verdict).toMatchObject({ severity, needsYou });
  expect(verdict.problems[0]?.advice ?? '').toContain(advice);
});

test('no advice leans on the row before it', () => {
  const reasons = [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/`(\w+)`/g)].map(([, reason]) => reason);
  const leaning = reasons.filter((reason) =>
    /^The same|^As for/.test(advise('RbdMirror', { reason, message: '' }) ?? ''),
  );
  expect(leaning).toEqual([]);
});
