import { type Traits, traitsOf } from '../../src/api/drivers.ts';
import { engines } from '../../src/api/engine.ts';
import { longestGapMs } from '../ledger/ledger.ts';
import { api } from '../testbed/api.ts';
import { Database, type DatabaseOptions } from '../testbed/database.ts';
import type { Writer } from '../testbed/writer.ts';
import { hasLeader, type Step } from './steps.ts';

/** One Cluster's way through the steps, under a write load that begins once it is created and never pauses. */
export class Trial {
  readonly database: Database;
  readonly #traits: Traits;
  readonly #forgiven = new Set<string>();
  #writer: Writer | undefined;

  private constructor(database: Database, traits: Traits) {
    this.database = database;
    this.#traits = traits;
  }

  /** For an Engine that is installed in the lab. Its first component that depends on no other is the one on trial. */
  static async of(engine: string, options: Omit<DatabaseOptions, 'component'> = {}): Promise<Trial> {
    const components = Object.entries((await api().get(engines, { name: engine }))?.spec.components ?? {});
    const first = components.find(([, { dependsOn }]) => dependsOn === undefined);
    if (!first) throw new Error(`The lab has no Engine named ${engine}. Give the path of its YAML file instead.`);
    const [component, runtime] = first;
    const name = `trial-${crypto.randomUUID().slice(0, 4)}`;
    return new Trial(new Database(name, engine, { ...options, component }), traitsOf(runtime));
  }

  whySkipped({ needsLeader }: Step): string | undefined {
    return needsLeader && !hasLeader(this.#traits) ? 'the Engine declares no role with leader: true' : undefined;
  }

  /** Gives one line on what happened, or throws what went wrong. */
  async take(step: Step): Promise<string> {
    const from = Math.max(0, (this.#writer?.entries.length ?? 0) - 1);
    const seen = await step.perform(this.database, this.#traits);
    if (step.name === 'create') return seen;
    this.#writer ??= await this.database.startWriter(1);
    await this.#writer.untilWriting();
    const pauseSeconds = (longestGapMs(this.#writer.entries.slice(from)) / 1000).toFixed(2);
    return `${seen}. ${await this.#audit(step)}, longest pause ${pauseSeconds} s`;
  }

  async #audit({ isFault }: Step): Promise<string> {
    const { acknowledged, lost: missing, phantom } = await this.database.auditSoFar();
    const lost = missing.filter((id) => !this.#forgiven.has(id));
    const mayLose = isFault && (await this.database.setStatus()).durability === 'Async';
    if (lost.length > 0 && !mayLose)
      throw new Error(`${lost.length} acknowledged writes were lost, such as ${lost[0]}.`);
    if (phantom.length > 0) throw new Error(`${phantom.length} refused writes were stored, such as ${phantom[0]}.`);
    for (const id of lost) this.#forgiven.add(id);
    return `${acknowledged} writes acknowledged so far, ${lost.length} lost${mayLose ? ' (Async may lose some)' : ''}`;
  }
}
