import type { StateStore, StoredState } from '../../../src/agent/state.ts';
import type { Process } from './process.ts';
import { never } from './process.ts';

/** Begins an entry whose second word is the application's password from there on. */
export const SETS_PASSWORD = 'alter ';

/** One member's volume. Whatever is here survives any crash. */
export class Disk {
  /** A zonal one moves with its pod. */
  node: string;
  bytes = 2 ** 30;
  /** How much is used while it is not full. */
  usedBytes = 0;
  state: StoredState | undefined;
  /** Each entry is unique, so two logs that agree on one agree on all before it. */
  log: string[] = [];
  /** How many entries have been discarded, and can no longer be streamed. */
  discarded = 0;
  /** An entry that was on its way when its stream closed. A restart may find that it had arrived whole. */
  straggler: { at: number; entry: string } | undefined;
  /** Part of the way through a rewind or a copy. */
  isTorn = false;
  /** Rewound, and of no use until it has streamed from its leader. */
  isInconsistent = false;
  isShutDown = false;
  isFull = false;
  stalledUntil = 0;

  constructor(node: string) {
    this.node = node;
  }

  get password(): string | undefined {
    return this.log.findLast((entry) => entry.startsWith(SETS_PASSWORD))?.split(' ')[1];
  }

  get space() {
    const usedBytes = this.isFull ? this.bytes : this.usedBytes;
    return { usedBytes, freeBytes: this.bytes - usedBytes };
  }

  growTo(bytes: number): void {
    if (bytes > this.bytes) Object.assign(this, { usedBytes: this.space.usedBytes, bytes, isFull: false });
  }

  storeFor(process: Process): StateStore {
    return {
      load: () => Promise.resolve(this.state),
      save: (state) => {
        if (!process.survivesStep()) return never();
        return new Promise((resolve) => {
          process.after(Math.max(2, this.stalledUntil - process.now()), () => {
            this.state = state;
            if (process.survivesStep()) resolve();
          });
        });
      },
    };
  }
}

export const isPrefix = (log: string[], of: string[]): boolean => log.at(-1) === of[log.length - 1];
