import type { Subject } from '../../src/check/subject.ts';

/** Where the demo runs. */
export interface Venue {
  /** Gives the Cluster of examples/postgres.yaml, once that is applied. */
  prepare(): Promise<Subject>;
  /** Also after a failure, or an interruption. */
  leave(keeps: boolean): Promise<void>;
}
