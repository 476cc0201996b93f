import { expect, onTestFinished, test, vi } from 'vitest';
import { JOB_LEASE } from '../../protocol/mirror.ts';
import { CephError, EXIT } from './ceph.ts';
import { JobRun } from './job.ts';

test('a job touches no image once its beat has stopped, and goes on with the next beat', async () => {
  vi.useFakeTimers();
  let touches = 0;
  const ceph = {
    async json(schema, command) {
      if (command.includes('pool')) return schema.parse({ mode: 'image' });
      touches++;
      throw new CephError(EXIT.timedOut, 'Ceph does not answer in time');
    },
  };
  const job = { id: 'j', verb: 'demote', pool: 'rbd', images: ['disk'], force: true, done: [], beat: 1 };
  const run = new JobRun(job, { ceph, signal: new AbortController().signal }, Promise.resolve());
  onTestFinished(() => {
    run.stop();
    vi.useRealTimers();
  });
  const touchesWithin = async (ms) => {
    touches = 0;
    await vi.advanceTimersByTimeAsync(ms);
    return touches;
  };

  expect(await touchesWithin(JOB_LEASE.lastsMs)).toBeGreaterThan(0);
  run.renew(job);
  expect(await touchesWithin(JOB_LEASE.lastsMs)).toBe(0);
  run.renew({ ...job, beat: 2 });
  expect(await touchesWithin(JOB_LEASE.beatMs)).toBeGreaterThan(0);
});

/** Demotes an image that a client holds open, on a Ceph that refuses at the seconds named. */
async function phaseAfter(seconds, refusesAt) {
  vi.useFakeTimers();
  let now = 0;
  const ceph = {
    async json(schema, command) {
      if (command.includes('pool')) return schema.parse({ mode: 'image' });
      if (refusesAt(now)) throw new CephError(EXIT.busy, 'Ceph says: busy');
      const client = [{ address: '192.0.2.1:0/1' }];
      const mirroring = { mode: 'snapshot', state: 'enabled', primary: true, global_id: 'g' };
      return command.includes('lock') ? client : { id: 'i', mirroring, watchers: client };
    },
  };
  const job = { id: 'j', verb: 'demote', pool: 'rbd', images: ['disk'], force: false, done: [], beat: 0 };
  const run = new JobRun(job, { ceph, signal: new AbortController().signal }, Promise.resolve());
  onTestFinished(() => {
    run.stop();
    vi.useRealTimers();
  });
  for (; now < seconds; now++) {
    run.renew({ ...job, beat: now });
    await vi.advanceTimersByTimeAsync(1000);
  }
  return run.report.images[0].phase;
}

test.each([
  ['two refusals with a long wait between them', 'Running', (second) => second === 5 || second === 200],
  ['a refusal each time that a promotion has the lock again', 'Failed', (second) => second % 32 === 0],
])('after %s, the image is %s', async (_, phase, refusesAt) => {
  expect(await phaseAfter(210, refusesAt)).toBe(phase);
});
