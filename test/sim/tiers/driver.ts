import { EngineExited } from '../../../src/agent/driver.ts';
import type { PeerDriver } from '../../../src/agent/peer/driver.ts';
import { traitsOf } from '../../../src/api/drivers.ts';
import { LABEL } from '../../../src/api/names.ts';
import { sleep } from '../../../src/base/clock.ts';
import type { Assignment, Colleague, Leave } from '../../../src/protocol/messages.ts';
import { GroupDriver } from '../group/driver.ts';
import type { Sandbox } from '../world/kubelet.ts';
import type { Process } from '../world/process.ts';
import type { Server } from './broker.ts';
import type { TierWorld } from './world.ts';

export const REJECTED_RATE = '-1';

const SESSIONS_A_STEP = 3;

/** The driver and the engine process of a member of either tier. A core is also a member of a group. */
export class BrokerDriver implements PeerDriver {
  readonly probeEveryMs = 1000;
  readonly adoptsData = false;
  server: Server | undefined;
  /** Its API answers nothing, although the engine serves on. */
  isSilent = false;
  /** The order to go that its agent holds. */
  leave: Leave | undefined;
  /** Those that are in force. */
  parameters: Record<string, string> = {};
  configure: PeerDriver['configure'];
  objectionTo: PeerDriver['objectionTo'];
  readonly #world: TierWorld;
  readonly #sandbox: Sandbox;
  readonly #process: Process;
  readonly #group: GroupDriver | undefined;
  #asked: Record<string, string> = {};
  #hasDrainedAndExited = false;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(world: TierWorld, sandbox: Sandbox, process: Process) {
    this.#world = world;
    this.#sandbox = sandbox;
    this.#process = process;
    this.#group = world.isCore(sandbox.name) ? new GroupDriver(world, sandbox, process) : undefined;
    this.#group?.onExit((exit) => this.crash(exit.message));
    const { reloadsParameters, vetoes } = traitsOf(world.drivingOf(sandbox.name));
    if (reloadsParameters) this.configure = (signal) => this.#configure(signal);
    if (vetoes) this.objectionTo = (leave, signal) => this.#objectionTo(leave, signal);
    process.onDeath(() => this.#halt());
  }

  onExit(listener) {
    this.#onExit = listener;
  }

  async hasData() {
    return this.#group?.hasData() ?? false;
  }

  assign(assignment: Assignment) {
    this.leave = assignment.leave?.podUid === this.#sandbox.uid ? assignment.leave : undefined;
    this.#asked = assignment.parameters ?? {};
    this.#group?.assign(assignment);
  }

  async start(signal: AbortSignal) {
    const { broker, stage, migrates } = this.#world;
    const sandbox = this.#sandbox;
    const { name, labels, cannotStart } = sandbox;
    await (this.#group?.start(signal) ?? this.#takes(stage.between(50, 2500), signal));
    if (cannotStart) throw new Error('the engine exited with 1');
    const isCore = this.#group !== undefined;
    const shards = isCore && migrates ? stage.between(0, 4) : 0;
    this.server = { name, sandbox, isCore, version: labels[LABEL.version], isDraining: false, shards };
    this.#hasDrainedAndExited = false;
    this.parameters = { listener: this.#asked.listener };
    broker.servers.set(name, this.server);
  }

  crash(why: string) {
    if (!this.server) return;
    this.#halt();
    this.#process.deliver(() => this.#onExit(new EngineExited(why)));
  }

  async probe(signal: AbortSignal) {
    const server = await this.#ask(signal);
    if (!this.#world.broker.isAttached(server)) throw new Error('it has no core to attach to');
    return this.#group?.probe(signal) ?? { role: undefined, term: undefined };
  }

  async confirmCaughtUp(signal: AbortSignal) {
    await this.#group?.confirmCaughtUp(signal);
  }

  async listPeers() {
    return this.#group?.listPeers();
  }

  perform(action, target: string, signal: AbortSignal) {
    return this.#group.perform(action, target, signal);
  }

  /** Its listener changes only with a start. */
  async #configure(signal: AbortSignal) {
    await this.#takes(5, signal);
    await this.#ask(signal);
    const { listener } = this.parameters;
    if (this.#asked.rate === REJECTED_RATE) return { rejection: 'rate is out of range' };
    this.parameters = { ...this.#asked, listener };
    return { needsRestart: listener !== this.#asked.listener };
  }

  async #objectionTo({ isForGood, absent }: Leave, signal: AbortSignal) {
    const { lies, migrates, consensus } = this.#world;
    const server = await this.#ask(signal);
    if (lies.objects) return 'a stream is catching up';
    if (migrates) return isForGood && server.shards > 0 && server.shards-- ? 'its shards are moving' : undefined;
    const rest = consensus.voters.filter((name) => name !== server.name && !absent.includes(name));
    const isNeeded = consensus.voters.length > 2 && rest.length < consensus.majority;
    return isNeeded ? 'a stream would lose its quorum' : undefined;
  }

  async drain(recipients: Colleague[], signal: AbortSignal) {
    const { broker, lies, conduct } = this.#world;
    if (this.#hasDrainedAndExited) return true;
    const server = await this.#ask(signal);
    server.isDraining = true;
    for (const client of lies.drainNeverEnds ? [] : broker.sessionsOn(server).slice(0, SESSIONS_A_STEP)) {
      if (client.isAway) broker.move(client, conduct.sessions.sent(server, this.#recipientAmong(recipients)));
      else broker.redirect(client);
    }
    if (broker.sessionsOn(server).length > 0) return false;
    if (this.#world.migrates || server.isCore) return true;
    this.#halt();
    return (this.#hasDrainedAndExited = true);
  }

  async undrain(signal: AbortSignal) {
    if (!this.server) return;
    if (this.#world.lies.undrainFails) throw new Error('undrain exited with 1');
    (await this.#ask(signal)).isDraining = false;
    this.#world.stage.mark('Tiers, drain is undone');
  }

  async rebalance(_job, signal: AbortSignal) {
    await this.#takes(this.#world.stage.between(200, 6000), signal);
    await this.#ask(signal);
    this.#world.rebalances++;
    return 'The sessions are even.';
  }

  async stop() {
    if (this.server) this.#world.conduct.onStop(this.server);
    this.#halt();
  }

  #recipientAmong(recipients: Colleague[]): Server {
    const { broker, stage } = this.#world;
    const servers = [...broker.servers.values()];
    const named = recipients.map(({ name, address, host }) =>
      servers.find((one) => (host ? one.name === name : one.sandbox.ip === address)),
    );
    if (named.length === 0) throw new Error('nobody can take its sessions');
    if (!named.every((server) => broker.accepts(server))) throw new Error('Nodes unavailable');
    return stage.pick(named);
  }

  async #ask(signal: AbortSignal): Promise<Server> {
    if (this.isSilent) {
      await this.#takes(2000, signal);
      throw new Error('its API does not answer');
    }
    if (!this.server) throw new Error('its API refuses connections');
    return this.server;
  }

  async #takes(delayMs: number, signal: AbortSignal) {
    await sleep(this.#process, delayMs, signal);
    signal.throwIfAborted();
  }

  #halt() {
    if (this.server) this.#world.broker.halt(this.server);
    this.server = undefined;
    void this.#group?.stop();
  }
}
