import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkServerIdentity, connect } from 'node:tls';
import type { DriverContext, Upstream } from '../../agent/driver.ts';
import { memberCredentials } from '../../agent/keyring.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';
import { Connection } from './connection.ts';
import { followerUser, memberPort } from './names.ts';
import type { Command } from './resp.ts';
import { Refusal, textsIn } from './resp.ts';
import { followerPassword } from './users.ts';

const ASK_AGAIN_MS = 5;
const TURNED_AWAY = 'it drops new connections, as when clients have used up maxclients: close some, or raise it';

/** A server that is full says so before the TLS handshake, so its words never arrive. */
const isTurnedAway = (error: unknown): boolean =>
  ['ECONNRESET', 'EPIPE', 'ERR_SSL_WRONG_VERSION_NUMBER'].includes((error as NodeJS.ErrnoException).code ?? '');

/** One follower's way to the leader of one epoch. */
export class LeaderLink {
  readonly #context: DriverContext;
  readonly #upstream: Upstream;
  readonly #user: string;
  readonly #password: string;

  constructor(context: DriverContext, upstream: Upstream) {
    this.#context = context;
    this.#upstream = upstream;
    this.#user = followerUser(upstream.epoch, upstream.volumeId);
    this.#password = followerPassword(context, this.#user);
  }

  /** Gives an address at which the leader serves. A member that answers, and does not lead yet, gets `patienceMs`. */
  async find(signal: AbortSignal, patienceMs = 0): Promise<string> {
    const { host, address, epoch } = this.#upstream;
    const ask = (target: string): Promise<string> => this.#ask(target, performance.now() + patienceMs, signal);
    try {
      if (address === undefined) return await ask(host);
      return await ask(address).catch((error: unknown) =>
        error instanceof Refusal || isTurnedAway(error) ? Promise.reject(error) : ask(host),
      );
    } catch (error) {
      const cause = isTurnedAway(error) ? TURNED_AWAY : messageOf(error);
      throw new Error(`${host} does not serve as the leader of epoch ${epoch}: ${cause}`);
    }
  }

  commandsToFollow(address: string): Command[] {
    return [
      ['CONFIG', 'SET', 'tls-replication', 'yes', 'primaryuser', this.#user, 'primaryauth', this.#password],
      ['REPLICAOF', address, memberPort(this.#context.port)],
    ];
  }

  async #ask(target: string, deadline: number, signal: AbortSignal): Promise<string> {
    const connection = new Connection(() => this.#dial(target), this.#user, this.#password);
    try {
      for (;;) {
        try {
          const [role] = textsIn(await connection.send([['ROLE']], { signal }));
          if (role === 'master') return connection.remoteAddress ?? target;
          throw new Refusal('it is a replica');
        } catch (error) {
          if (!(error instanceof Refusal) || performance.now() >= deadline) throw error;
        }
        await sleep(systemClock, ASK_AGAIN_MS, signal);
      }
    } finally {
      connection.close();
    }
  }

  #dial(target: string): ReturnType<typeof connect> {
    const { keyringDirectory } = this.#context;
    return connect({
      host: target,
      port: memberPort(this.#context.port),
      ...memberCredentials(keyringDirectory),
      ca: readFileSync(join(keyringDirectory, KEYRING_FILE.servingAuthority)),
      checkServerIdentity: (_, certificate) => checkServerIdentity(this.#upstream.host, certificate),
    }).setNoDelay();
  }
}
