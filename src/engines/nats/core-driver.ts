import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from '../../agent/driver.ts';
import { EngineExited } from '../../agent/driver.ts';
import { keepPassword } from '../../agent/password-file.ts';
import type { Configuration, PeerDriver, RoleReport } from '../../agent/peer/driver.ts';
import { ROLE } from '../../api/drivers.ts';
import type { Task } from '../../api/roster.ts';
import { systemClock } from '../../base/clock.ts';
import type { Assignment, Leave, Peer } from '../../protocol/messages.ts';
import type { Load } from '../../protocol/replication.ts';
import { typedValue } from '../typed-value.ts';
import { Companion } from './companion.ts';
import type { Place } from './config.ts';
import { coreConfig } from './config.ts';
import { FalseLag } from './false-lag.ts';
import { copyUnderWay, streamsOn } from './groups.ts';
import { clear, peersIn, removeMember } from './membership.ts';
import { MetaStanding } from './meta-standing.ts';
import { confirmHealth, readCounts, readJetStream } from './monitor.ts';
import { ALLOW_LOSSY_MOVES, COMPANION_PORT, memberOf, MONITOR_PORT, serverName, USER } from './names.ts';
import { logIn } from './protocol.ts';
import { Server } from './server.ts';
import { StalledMoves } from './stalled-moves.ts';
import { System } from './system.ts';

/** A JetStream server. Its role is that in the meta group, for which NATS 2.9 reports no term. */
export class NatsCoreDriver implements PeerDriver {
  readonly probeEveryMs = 500;
  readonly adoptsData = false;
  readonly #context: DriverContext;
  readonly #system: System;
  readonly #companion: Companion;
  readonly #standing: MetaStanding;
  readonly #stalledMoves = new StalledMoves();
  #falseLag = new FalseLag();
  #assignment: Assignment | undefined;
  #server: Server | undefined;
  /** As of the last start. Of any two cores the one that started later dials the other, so routes need no reload. */
  #place: Place = { name: '', cores: [] };
  #metaLeader: string | undefined;
  #load: Load | undefined;
  #onExit: (exit: EngineExited) => void = () => {};

  constructor(context: DriverContext) {
    this.#context = context;
    this.#system = new System(context);
    this.#companion = new Companion(context, this.#system);
    this.#standing = new MetaStanding(context, this.#system);
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  async hasData(): Promise<boolean> {
    return existsSync(join(this.#context.dataDirectory, 'jetstream'));
  }

  assign(assignment: Assignment): void {
    this.#assignment = assignment;
    keepPassword(this.#context, assignment.password);
  }

  async start(signal: AbortSignal): Promise<void> {
    await this.stop();
    signal.throwIfAborted();
    this.#standing.forget();
    this.#falseLag = new FalseLag();
    const { member } = this.#context;
    const { roster, parameters = {} } = this.#assigned();
    const volumeId = roster.seats[member]?.volumeId;
    if (volumeId === undefined) throw new Error('the roster has no seat for this member');
    this.#place = { name: serverName(member, volumeId), cores: Object.keys(roster.seats) };
    const config = coreConfig(this.#context, this.#place, parameters);
    this.#server = new Server(this.#context, 'nats.conf', config, (exit) => this.#onExit(exit));
  }

  async probe(signal: AbortSignal): Promise<RoleReport> {
    this.#companion.keepUp(this.#place.name, this.#assigned().roster, this.#metaLeader, signal);
    const [{ connections }, { disabled, meta_cluster: meta }] = await Promise.all([
      readCounts(signal),
      readJetStream(MONITOR_PORT, signal),
    ]).catch((error: unknown) => {
      this.#load = undefined;
      this.#standing.forget();
      throw error;
    });
    this.#load = { sessions: connections, connections };
    this.#metaLeader = meta?.leader;
    if (meta?.leader === undefined) this.#standing.forget();
    if (disabled) throw new Error('JetStream is off, as it is once this core has been removed or its disk is full');
    if (meta?.leader === undefined)
      throw new Error('it knows of no meta leader yet, which takes a majority of the cores');
    return { role: memberOf(meta.leader) === this.#context.member ? ROLE.leader : ROLE.follower, term: undefined };
  }

  load(): Load | undefined {
    return this.#server?.isRunning ? this.#load : undefined;
  }

  async asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    await logIn({ server: this.#context, user: USER.application, password }, signal);
    return true;
  }

  async confirmCaughtUp(signal: AbortSignal): Promise<void> {
    await this.#standing.confirm(this.#place.name, signal);
    await this.#confirmHealth(signal);
    // Once it is ready, a node drain may take the replica that it copies from.
    const copying = copyUnderWay(await this.#system.survey(signal), this.#place.name);
    if (copying !== undefined) throw new Error(copying);
  }

  async #confirmHealth(signal: AbortSignal): Promise<void> {
    try {
      await confirmHealth(signal);
      this.#falseLag.noteHealth();
    } catch (error) {
      const streams = streamsOn(this.#place.name, await this.#system.survey(signal));
      if (this.#falseLag.needsRestart(streams, systemClock.now()) && !signal.aborted)
        this.#onExit(new EngineExited('nats-server is restarted, since it does not see that it has caught up'));
      throw error;
    }
  }

  /** After a failed write, nats-server 2.9.10 can hang in one stream and answer all else. */
  confirmStore(signal: AbortSignal): Promise<void> {
    return confirmHealth(signal);
  }

  async listPeers(signal: AbortSignal): Promise<Peer[]> {
    const leader = this.#metaLeader;
    const { meta_cluster: meta } = await readJetStream(
      leader === this.#place.name ? MONITOR_PORT : COMPANION_PORT.monitor,
      signal,
    );
    if (!meta || meta.leader !== leader) throw new Error("JetStream's meta leader is changing");
    return peersIn(meta, this.#assigned().roster);
  }

  async perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string> {
    if (action === 'switchover') {
      await this.#system.stepDown(signal);
      return 'the meta leader stepped down, and NATS chooses the next';
    }
    if (action !== 'memberLeave') throw new Error(`NATS has no ${action}: a core joins by its routes`);
    const { roster } = this.#assigned();
    await removeMember(
      {
        system: this.#system,
        roster,
        target,
        allowsLossyMoves: this.#allowsLossyMoves,
        hasCompanion: (meta) => this.#companion.isIn(meta),
      },
      signal,
    );
    return '';
  }

  /**
   * A core is never reloaded. After a reload, nats-server 2.9.10 hides some of JetStream's subscriptions from every
   * core that connects later, and a replica there never catches up.
   */
  async configure(): Promise<Configuration> {
    const config = coreConfig(this.#context, this.#place, this.#assigned().parameters ?? {});
    return { needsRestart: this.#server?.runsOn(config) === false };
  }

  async takeKeyring(): Promise<boolean> {
    return !this.#server?.isRunning;
  }

  async objectionTo(leave: Leave, signal: AbortSignal): Promise<string | undefined> {
    if (!this.#server?.isRunning)
      return leave.isForGood ? 'nats-server is not running, and may hold the only copy of a stream' : undefined;
    const [reports, server] = [await this.#system.survey(signal), this.#place.name];
    const stalled = this.#stalledMoves.among(reports, server, systemClock.now());
    for (const stream of stalled) await this.#system.cancelMove(stream, signal);
    return clear(this.#system, reports, { ...leave, server, allowsLossyMoves: this.#allowsLossyMoves }, signal);
  }

  async stop(): Promise<void> {
    await this.#server?.stop();
    await this.#companion.stop();
  }

  get #allowsLossyMoves(): boolean {
    return typedValue(this.#assignment?.parameters?.[ALLOW_LOSSY_MOVES] ?? '') === true;
  }

  #assigned(): Assignment {
    if (!this.#assignment) throw new Error('no assignment has come');
    return this.#assignment;
  }
}
