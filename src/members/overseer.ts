import type { MemberSet } from '../api/member-set.ts';
import type { Clock } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import type { Applier } from '../control/applier.ts';
import type { Caches } from '../control/caches.ts';
import type { Client } from '../kube/client.ts';
import type { QueueMeter } from '../kube/queue.ts';
import type { Snapshot } from './snapshot.ts';

/** For a controller that goes by what members report, and leaves their pods to the MemberSet controller. */
export interface OverseerOptions {
  caches: Caches;
  applier: Applier;
  client: Client;
  memberSets: { observe(set: MemberSet): Snapshot; onChange(listener: (setKey: string) => void): void };
  newPassword: () => string;
  clock: Clock;
  log: Logger;
  meter?: QueueMeter;
}
