import type { Clock } from '../../../src/base/clock.ts';
import { sleep } from '../../../src/base/clock.ts';

const COPY_MS = 5000;

/** Stands in for the courier, and holds only the names and times of backups. */
export class Bucket {
  isDown = false;
  readonly backups = [];

  courierIn(process: Clock) {
    return async (kind, { job }, signal) => {
      await sleep(process, kind === 'backUp' ? COPY_MS : 10, signal);
      signal.throwIfAborted();
      if (this.isDown) throw new Error('the bucket is down');
      const completedAt = process.date().toISOString();
      if (job) this.backups.push({ ...job, completedAt });
      const last = this.backups.at(-1);
      const lastGood = last && { name: last.name, startTime: last.startedAt, completionTime: last.completedAt };
      if (job) return { readBytes: 1, storedBytes: 1, completedAt };
      return { count: this.backups.length, oldestId: this.backups[0]?.id, lastGood };
    };
  }
}
