import type { LeaderProbe } from '../../agent/driver.ts';
import type { Connection } from './connection.ts';
import type { Info } from './info.ts';
import { MORE_THAN_EXIST } from './names.ts';

const CLOSE_BYTES = 16n * 2n ** 20n;

/** What a leader knows of its followers. */
export class LeaderView {
  readonly #connection: Connection;
  #isAsking = false;

  /** The connection must be one that may block. */
  constructor(connection: Connection) {
    this.#connection = connection;
  }

  of({ replicas, offset }: Info, position: bigint, detectionSeconds: number): LeaderProbe {
    if (replicas.length > 0) this.#askFollowers();
    const followers = replicas
      .filter(({ silentSeconds }) => silentSeconds <= detectionSeconds)
      .map((replica) => ({
        name: replica.name,
        position: position - (offset - replica.offset),
        isClose: offset - replica.offset <= CLOSE_BYTES,
        lastReply: String(replica.offset),
      }));
    return { role: 'leader', position, isWriting: false, followers, ruleInForce: true };
  }

  /** The question is itself replicated, so every answer has a new offset, even when nobody writes. */
  #askFollowers(): void {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const done = (): boolean => (this.#isAsking = false);
    this.#connection.send([['WAIT', MORE_THAN_EXIST, 1]]).then(done, done);
  }
}
