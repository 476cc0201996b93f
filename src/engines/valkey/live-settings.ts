import { Child } from '../../agent/child.ts';
import type { DriverContext, Settings } from '../../agent/driver.ts';
import { keepPassword, latestPassword } from '../../agent/password-file.ts';
import { systemClock } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { ownDirectives, renderParameters, valueOf } from './config.ts';
import type { Connection } from './connection.ts';
import { Refusal, textsIn } from './resp.ts';
import { applicationRules } from './users.ts';

type Parameters = Record<string, string>;

const CHECK_MS = 5000;

/** What changes without a restart. A parameter that is removed goes back to Valkey's default. */
export class LiveSettings {
  readonly #context: DriverContext;
  readonly #connection: Connection;
  readonly #defaults = new Map<string, string>();
  #wanted: Parameters = {};
  #applied: Parameters = {};

  constructor(context: DriverContext, connection: Connection) {
    this.#context = context;
    this.#connection = connection;
  }

  /** Gives Valkey's objection to the parameters, if it has one. */
  async want({ parameters, password }: Settings): Promise<string | undefined> {
    keepPassword(this.#context, password);
    if (isSameJson(parameters, this.#wanted)) return undefined;
    const objection = await this.#objectionTo(parameters);
    if (objection === undefined) this.#wanted = parameters;
    return objection;
  }

  serverStarted(): void {
    this.#applied = {};
  }

  /** Gives the running server's objection to the parameters, if it has one. It then takes none of them. */
  async apply(signal: AbortSignal): Promise<string | undefined> {
    const rules = applicationRules(latestPassword(this.#context));
    await this.#connection.send([['ACL', 'SETUSER', ...rules]], { signal });
    try {
      if (!isSameJson(this.#wanted, this.#applied)) await this.#set(this.#wanted, signal);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  }

  async #set(parameters: Parameters, signal: AbortSignal): Promise<void> {
    for (const name of Object.keys(parameters).filter((key) => !this.#defaults.has(key))) {
      const [, value = ''] = textsIn(await this.#connection.send([['CONFIG', 'GET', name]], { signal }));
      this.#defaults.set(name, value);
    }
    const reverted = [...this.#defaults].filter(([name]) => Object.hasOwn(this.#applied, name));
    const values = Object.entries({ ...Object.fromEntries(reverted), ...parameters });
    const words = values.flatMap(([name, value]) => [name, valueOf(value)]);
    await this.#connection.send([['CONFIG', 'SET', ...words]], { signal });
    this.#applied = parameters;
  }

  /** With nowhere to listen, Valkey reads its configuration and exits. So this works while the server is stopped. */
  async #objectionTo(parameters: Parameters): Promise<string | undefined> {
    const reserved = Object.keys(parameters).find((name) => name.toLowerCase() in ownDirectives(this.#context));
    if (reserved !== undefined) return `${reserved} is set by Baton: remove it`;
    const input = `${renderParameters(parameters)}port 0\n`;
    const child = new Child([...this.#context.command.slice(0, 1), '-'], { isLogged: false, input });
    const cancel = systemClock.after(CHECK_MS, () => child.killGroup());
    await child.closed;
    cancel();
    const [, line, fault] = />>> '(.*)'\n(.*)/.exec(child.output) ?? [];
    return line === undefined ? undefined : `${line.replaceAll('"', '')}: ${fault}`;
  }
}
