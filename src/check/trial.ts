import type { ComponentSpec } from '../api/cluster.ts';
import { type Traits, traitsOf } from '../api/drivers.ts';
import type { Engine, EngineComponent } from '../api/engine.ts';
import { messageOf } from '../base/logger.ts';
import { longestGapMs } from './ledger.ts';
import { hasLeader, type Step, steps } from './steps.ts';
import type { Subject } from './subject.ts';
import type { Writer } from './writer.ts';

/** Its first that depends on no other. An Engine always has one. */
export const componentOnTrial = ({ spec }: Engine): [string, EngineComponent] =>
  Object.entries(spec.components).find(([, { dependsOn }]) => dependsOn === undefined) as [string, EngineComponent];

export const trialName = (): string => `trial-${crypto.randomUUID().slice(0, 4)}`;

/** One Cluster's way through the steps, under a write load that begins once it is created and never pauses. */
export class Trial<S extends Subject = Subject> {
  readonly database: S;
  readonly #traits: Traits;
  readonly #spec: ComponentSpec;
  readonly #forgiven = new Set<string>();
  #writer: Writer | undefined;

  constructor(database: S, engine: Engine, spec: ComponentSpec = {}) {
    this.#spec = spec;
    this.database = database;
    this.#traits = traitsOf(componentOnTrial(engine)[1]);
  }

  whySkipped({ needsLeader }: Step): string | undefined {
    return needsLeader && !hasLeader(this.#traits) ? 'the Engine declares no role with leader: true' : undefined;
  }

  /** Gives one line on what happened, or throws what went wrong. */
  async take(step: Step): Promise<string> {
    const from = Math.max(0, (this.#writer?.entries.length ?? 0) - 1);
    const seen = await step.perform(this.database, this.#traits, this.#spec);
    if (step.name === 'create') return seen;
    this.#writer ??= await this.database.startWriter();
    await this.#writer.untilWriting();
    const pauseSeconds = (longestGapMs(this.#writer.entries.slice(from)) / 1000).toFixed(2);
    return `${seen}. ${await this.#audit(step)}, longest pause ${pauseSeconds} s`;
  }

  /** Gives whether every step passed. One that fails ends the trial, since the next would start from its wreck. */
  async takeAll(say: (line: string) => void): Promise<boolean> {
    for (const step of steps) {
      const reason = this.whySkipped(step);
      say(reason === undefined ? step.name : `${step.name}: skipped, because ${reason}`);
      if (reason !== undefined) continue;
      try {
        say(`  passed: ${await this.take(step)}`);
      } catch (error) {
        say(`  FAILED: ${messageOf(error)}`);
        return false;
      }
    }
    return true;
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
