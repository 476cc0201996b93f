/**
 * A JetStream cluster needs two servers, and one that runs alone can never join a cluster with its streams. So the only
 * core of a set runs a second server beside it, which votes in the meta group and holds no stream. It is removed when
 * another core has joined, and a new one is made before the last other core leaves.
 */
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import type { Roster } from '../../api/roster.ts';
import { messageOf } from '../../base/logger.ts';
import { companionConfig } from './config.ts';
import { memberOf, peerIdOf } from './names.ts';
import type { View } from './reports.ts';
import { hasEveryEntry, metaLeaderIn } from './reports.ts';
import { Server } from './server.ts';
import type { System } from './system.ts';

/** Once this file exists the server may have been removed, and JetStream would not take it back. */
const RETIRING = 'retiring';

export function isAlone(member: string, { seats, task }: Roster): boolean {
  const leaving = task?.action === 'memberLeave' ? task.target : undefined;
  const settled = Object.keys(seats).filter((name) => !seats[name]?.isJoining && name !== leaving);
  return settled.length === 1 && settled[0] === member;
}

export class Companion {
  readonly #context: DriverContext;
  readonly #system: System;
  /** Holds one folder, which is named after the server. */
  readonly #home: string;
  #server: Server | undefined;
  #work: Promise<void> | undefined;
  #problem: string | undefined;

  constructor(context: DriverContext, system: System) {
    this.#context = context;
    this.#system = system;
    this.#home = join(context.dataDirectory, 'companion');
  }

  /** Whether there is one that votes and is going to stay. */
  isIn({ leader, replicas }: View): boolean {
    const name = this.#name();
    if (name === undefined || this.#isRetiring(name)) return false;
    return leader === name || replicas.some((replica) => replica.name === name && hasEveryEntry(replica));
  }

  /** Takes the next step, unless one is under way. No probe waits for it. */
  keepUp(core: string, roster: Roster, leader: string | undefined, signal: AbortSignal): void {
    this.#work ??= this.#step(core, roster, leader, signal)
      .catch((error: unknown) => signal.aborted || this.#warn(messageOf(error)))
      .then(() => (this.#work = undefined));
  }

  async stop(): Promise<void> {
    await this.#work;
    await this.#server?.stop();
  }

  async #step(core: string, roster: Roster, leader: string | undefined, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const isNeeded = isAlone(this.#context.member, roster);
    const name = this.#name() ?? (isNeeded ? `${core}_${randomUUID().slice(0, 8)}` : undefined);
    if (name === undefined) return;
    if (!this.#server?.isRunning) return this.#launch(name, roster);
    if (!isNeeded || this.#isRetiring(name)) await this.#retire(name, signal);
    else if (leader === name) await this.#giveWay(core, signal);
  }

  /** While it is only the two of them, so that its retirement later changes no leader under a core that is joining. */
  async #giveWay(core: string, signal: AbortSignal): Promise<void> {
    const { leader, replicas = [] } = metaLeaderIn(await this.#system.survey(signal))?.meta ?? {};
    if (leader !== core && replicas.every((replica) => replica.name === core && hasEveryEntry(replica)))
      await this.#system.stepDown(signal);
  }

  /** It hears of any later core from the one beside it. */
  #launch(name: string, { seats }: Roster): void {
    const directory = join(this.#home, name);
    mkdirSync(directory, { recursive: true });
    const config = companionConfig(this.#context, { name, cores: Object.keys(seats) }, directory);
    this.#server = new Server(this.#context, 'nats-companion.conf', config, (exit) => this.#warn(exit.message));
  }

  async #retire(name: string, signal: AbortSignal): Promise<void> {
    const { leader = '', replicas = [] } = metaLeaderIn(await this.#system.survey(signal))?.meta ?? {};
    const others = replicas.filter(({ peer }) => peer !== peerIdOf(name));
    const cores = new Set([leader, ...others.map((replica) => replica.name)].map(memberOf));
    if (leader !== name && others.length === replicas.length) {
      await this.#server?.stop();
      rmSync(this.#home, { recursive: true });
    } else if (cores.size > 1 && others.every(hasEveryEntry)) {
      writeFileSync(join(this.#home, name, RETIRING), '', { flush: true });
      await (leader === name ? this.#system.stepDown(signal) : this.#system.removePeer(peerIdOf(name), signal));
    }
  }

  #name(): string | undefined {
    return existsSync(this.#home) ? readdirSync(this.#home)[0] : undefined;
  }

  #isRetiring(name: string): boolean {
    return existsSync(join(this.#home, name, RETIRING));
  }

  #warn(problem: string): void {
    if (problem !== this.#problem) this.#context.log.warn({ error: problem }, "the core's companion has a problem");
    this.#problem = problem;
  }
}
