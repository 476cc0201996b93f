import type { Driver } from '../../../src/agent/driver.ts';
import type { Clock } from '../../../src/base/clock.ts';
import type { Outcome } from '../../../src/check/ledger.ts';

export const MEMBERS = ['a', 'b', 'c'] as const;

/** A driver with an empty volume, a client of its engine, and the faults that can strike that engine. */
export interface Member {
  name: string;
  host: string;
  address: string;
  driver: Driver;
  /** Stays pending for as long as the engine holds the write. */
  write(row: string): Promise<Outcome>;
  /** Sorted. Undefined while the engine serves no reads. */
  rows(): Promise<string[] | undefined>;
  kill(): void;
  freeze(): void;
}

export interface EngineSubject {
  clock: Clock;
  members: Member[];
}

/** Runs one test with members of its own. */
export type WithEngines = (body: (subject: EngineSubject) => Promise<void>) => Promise<void>;

/** The one that each leader is told to give the application. */
export const PASSWORD = 'contract';
