import type { DriverContext } from '../../agent/driver.ts';
import { keepPassword } from '../../agent/password-file.ts';
import type { Configuration, PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import { systemClock } from '../../base/clock.ts';
import type { Assignment } from '../../protocol/messages.ts';
import type { Load } from '../../protocol/replication.ts';
import { StatelessDriver } from '../stateless-driver.ts';
import { leafConfig } from './config.ts';
import { readCounts } from './monitor.ts';
import { USER } from './names.ts';
import { logIn } from './protocol.ts';
import { Server } from './server.ts';

/** A leaf tries a core at random every second or two, and may pick the one that has gone several times. */
const RELINKS_WITHIN_MS = 10_000;
const NO_ROLE = { role: undefined, term: undefined };

/** A server without a disk, which takes clients and passes their messages to one of the cores. */
export class NatsLeafDriver extends StatelessDriver implements PeerDriver {
  readonly probeEveryMs = 500;
  readonly #context: DriverContext;
  #parameters: Record<string, string> = {};
  /** Those that nats-server last took, so that refused ones hold up neither a start nor a new password. */
  #accepted: Record<string, string> = {};
  #server: Server | undefined;
  /** The log does not say which reload it answers, so there is one at a time. */
  #reloads: Promise<unknown> = Promise.resolve();
  #linkedAt = -Infinity;
  #isDraining = false;
  #load: Load | undefined;

  constructor(context: DriverContext) {
    super();
    this.#context = context;
  }

  assign({ parameters = {}, password }: Assignment): void {
    this.#parameters = parameters;
    keepPassword(this.#context, password);
  }

  async start(signal: AbortSignal): Promise<void> {
    await this.stop();
    signal.throwIfAborted();
    if (this.#isDraining) return;
    this.#linkedAt = -Infinity;
    this.#server = new Server(this.#context, 'nats.conf', leafConfig(this.#context, this.#accepted), (exit) =>
      this.exitListener(exit),
    );
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    const counts = await readCounts(signal).catch((error: unknown) => {
      this.#load = undefined;
      if (!this.#isDraining) throw error;
    });
    if (!counts) return NO_ROLE;
    this.#load = { sessions: counts.connections, connections: counts.connections };
    if (counts.leafnodes > 0) this.#linkedAt = systemClock.now();
    if (systemClock.now() - this.#linkedAt > RELINKS_WITHIN_MS) throw new Error('this leaf is linked to no core');
    return NO_ROLE;
  }

  load(): Load | undefined {
    if (this.#server?.isRunning) return this.#load;
    return this.#isDraining ? { sessions: 0, connections: 0 } : undefined;
  }

  async asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    await logIn({ server: this.#context, user: USER.application, password }, signal);
    return true;
  }

  /** It holds nothing that could be behind. */
  async confirmCaughtUp(): Promise<void> {}

  configure(signal: AbortSignal): Promise<Configuration> {
    return this.#inTurn(() => this.#reload(signal));
  }

  takeKeyring(signal: AbortSignal): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!this.#server?.isRunning) return true;
      this.#server.forgetConfig();
      return (await this.#server.reload(leafConfig(this.#context, this.#accepted), signal)) === undefined;
    });
  }

  #inTurn<T>(reload: () => Promise<T>): Promise<T> {
    const result = this.#reloads.then(reload);
    this.#reloads = result.catch(() => {});
    return result;
  }

  async #reload(signal: AbortSignal): Promise<Configuration> {
    const [server, parameters] = [this.#server, this.#parameters];
    if (!server) throw new Error('nats-server is not running');
    const rejection = await server.reload(leafConfig(this.#context, parameters), signal);
    if (rejection === undefined) this.#accepted = parameters;
    else await server.reload(leafConfig(this.#context, this.#accepted), signal);
    return { rejection };
  }

  /** Clients find their next server through the Service. Only the end of the process proves that none is left. */
  async drain(): Promise<boolean> {
    this.#isDraining = true;
    this.#server?.enterLameDuck();
    return !this.#server?.isRunning;
  }

  async stop(): Promise<void> {
    await this.#server?.stop();
  }
}
