import type { Pod } from '../../../src/kube/objects.ts';
import type { ClientJob } from '../../../src/check/job.ts';

/** One way to run three members of an engine. Only one exists at a time, so none feels another's faults. */
export interface Contender {
  name: string;
  /** Matches the command line of its engine's main process. */
  engine: RegExp;
  /** Gives how a client reaches it. */
  create(): Promise<Pick<ClientJob, 'client' | 'credentials'>>;
  remove(): Promise<unknown>;
  pods(): Promise<Pod[]>;
  /** Waits until every member replicates, and gives the one that leads. */
  untilWhole(): Promise<Pod>;
  beginSwitchover?(leader: Pod): Promise<unknown>;
  beginRoll?(): Promise<unknown>;
}
