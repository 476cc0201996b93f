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
