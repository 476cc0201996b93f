import type { Clock } from '../../base/clock.ts';
import { sleep } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { Random } from '../../base/random.ts';
import type { Assignment, Observation } from '../../protocol/messages.ts';
import type { Keeper } from '../backups/keeper.ts';
import type { EngineExited } from '../driver.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import { PasswordCheck } from '../password-check.ts';
import type { Volume } from '../volume.ts';
import { Configurer } from './configurer.ts';
import type { PeerDriver } from './driver.ts';
import { SpaceRecovery } from './space-recovery.ts';
import { checkVolume, isSeated } from './volume-check.ts';

const RESTART_MS = { first: 250, last: 10_000 };
/** An engine that has never answered may be reading its data, or waiting for the others to start. */
const STARTS_WITHIN_MS = 60_000;
const CANDIDATE_FOR_MS = 10_000;

const SERVES_NOBODY = {
  ready: false,
  prepared: false,
  role: undefined,
  term: undefined,
  peers: undefined,
  listProblem: undefined,
  passwordVersion: undefined,
  position: undefined,
  refusal: undefined,
  leads: undefined,
} satisfies Partial<Observation>;

export interface TenureOptions {
  name: string;
  driver: PeerDriver;
  volume: Volume;
  feed: ObservationFeed;
  /** The latest, with the password that the stored one lacks. */
  assignment: () => Assignment | undefined;
  keeper: Keeper | undefined;
  clock: Clock;
  random: Random;
  log: Logger;
}

export function claimsToLead({ roles }: Assignment, role: string | undefined): boolean {
  return roles.some(({ name, leader }) => leader && name === role);
}

/** Holding one seat: keeping the engine running, and reporting what it says. */
export class Tenure {
  readonly #options: TenureOptions;
  readonly #ended = new AbortController();
  readonly #password: PasswordCheck;
  readonly #configurer: Configurer;
  /** Aborted when the engine exits. */
  #life = new AbortController();
  #pause: AbortController | undefined;
  #startedAt = 0;
  #restarts = 0;
  #isCandidateUntil = -Infinity;
  #isChecking = false;
  /** Whether the last probe succeeded. */
  #answers = false;

  constructor(options: TenureOptions) {
    this.#options = options;
    this.#password = new PasswordCheck(options);
    this.#configurer = new Configurer(options, () => this.probeNow());
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  end(): void {
    this.#ended.abort();
    this.#life.abort();
    this.probeNow();
  }

  engineExited(exit: EngineExited): void {
    this.#failed(exit.message);
    this.#life.abort();
    this.probeNow();
  }

  probeNow(): void {
    this.#pause?.abort();
  }

  /** For a while, every probe also asks whether this member has caught up. */
  confirmCaughtUp(): void {
    const now = this.#options.clock.now();
    if (now > this.#isCandidateUntil) this.probeNow();
    this.#isCandidateUntil = now + CANDIDATE_FOR_MS;
  }

  async run(): Promise<void> {
    const { driver, feed, clock } = this.#options;
    while (!this.hasEnded) {
      this.#life = new AbortController();
      const { signal } = this.#life;
      await this.#runEngine(signal).catch((error: unknown) => signal.aborted || this.#failed(messageOf(error)));
      this.#life.abort();
      feed.update(SERVES_NOBODY);
      await driver.stop();
      await sleep(clock, Math.min(RESTART_MS.last, RESTART_MS.first * 2 ** this.#restarts++), this.#ended.signal);
    }
    const idle = { engine: 'stopped', state: 'changing', activity: 'waiting for a place in the group' } as const;
    feed.update({ ...idle, hasServed: false, problem: undefined });
  }

  async #runEngine(signal: AbortSignal): Promise<void> {
    const { name, driver, volume, feed, clock, random } = this.#options;
    await checkVolume(volume, driver, random);
    const maySit = isSeated(name, volume);
    if (maySit && volume.state.assignment?.recovery && !volume.state.recoveredFrom) await this.#recover(signal);
    if (maySit && volume.state.data === 'empty') await volume.update({ data: 'catching-up' });
    feed.update({ volumeId: volume.state.volumeId, data: volume.state.data });
    if (!maySit) return this.end();

    feed.update({ state: 'changing', activity: 'starting its engine' });
    await driver.start(signal, (activity) => feed.update({ activity }));
    this.#startedAt = clock.now();
    const recovery = new SpaceRecovery();
    const works = async (): Promise<boolean> =>
      this.#answers && (await driver.confirmStore?.(signal).catch(messageOf)) === undefined;
    feed.update({ state: 'running' });
    while (!signal.aborted) {
      const pause = new AbortController();
      this.#pause = pause;
      await this.#probe(signal);
      if (await recovery.needsRestart(works, feed.current, clock.now()))
        throw new Error('its engine is restarted, now that its volume has room again');
      await sleep(clock, driver.probeEveryMs, pause.signal);
    }
  }

  async #recover(signal: AbortSignal): Promise<void> {
    const { driver, volume, feed, keeper } = this.#options;
    if (volume.state.data !== 'broken' && (await driver.hasData()))
      throw new Error('its volume already holds data, which a recovery would replace: give it an empty one');
    await volume.update({ data: 'broken' });
    feed.update({ data: 'broken', state: 'changing', activity: 'recovering from a backup' });
    await volume.update({ data: 'catching-up', recoveredFrom: await keeper?.recover(signal) });
  }

  async #probe(signal: AbortSignal): Promise<void> {
    const { driver, volume, feed } = this.#options;
    const report = await driver.probe(signal).catch(messageOf);
    const isFirstData = typeof report !== 'string' && volume.state.data !== 'intact' && !feed.current.hasServed;
    if (isFirstData && (await driver.hasData())) await volume.update({ data: 'intact' });
    if (signal.aborted) return;
    this.#answers = typeof report !== 'string';
    if (typeof report === 'string')
      return feed.update({ ...SERVES_NOBODY, position: driver.position?.(), ...this.#setback(report) });

    const { assignment } = volume.state;
    const leads = assignment !== undefined && claimsToLead(assignment, report.role);
    const lists = leads || !assignment?.roles.some(({ leader }) => leader);
    const { listeners } = feed.current;
    feed.update({
      ...report,
      refusal: report.refusal,
      listeners: isSameJson(report.listeners, listeners) ? listeners : report.listeners,
      engine: 'up',
      position: undefined,
      data: volume.state.data,
      ...(!lists && { peers: undefined, listProblem: undefined }),
    });
    if (!this.#configurer.keepUp(signal)) feed.update({ activity: 'applying its configuration' });
    else if (leads) this.#serve();
    else if (!feed.current.ready && this.#isOutside())
      feed.update({ activity: 'waiting to be added to the group', problem: undefined });
    else this.#checkCaughtUp(signal);
    if (feed.current.ready) void this.#password.run(this.#options.assignment() ?? {}, signal);
    if (lists) await this.#listPeers(signal);
  }

  /** An engine may answer before it has joined, with no data to answer from. */
  #isOutside(): boolean {
    const { name, volume } = this.#options;
    const { roster, peers } = volume.state.assignment ?? {};
    return roster?.seats[name]?.isJoining === true && !peers?.some((peer) => peer.name === name);
  }

  /** The check runs beside the probes, so that one that hangs hides no change of role. */
  #checkCaughtUp(signal: AbortSignal): void {
    const { driver, feed, clock } = this.#options;
    const isCandidate = clock.now() < this.#isCandidateUntil;
    if (!isCandidate) feed.update({ prepared: false });
    if (this.#isChecking || (feed.current.ready && !isCandidate)) return;
    this.#isChecking = true;
    if (!feed.current.ready) feed.update({ activity: 'catching up', problem: undefined });
    void driver
      .confirmCaughtUp(signal)
      .then(() => undefined, messageOf)
      .then((lag) => {
        this.#isChecking = false;
        if (signal.aborted || !this.#answers) return;
        feed.update({ lag, prepared: isCandidate && lag === undefined });
        if (lag === undefined) this.#serve();
      });
  }

  #serve(): void {
    this.#restarts = 0;
    this.#options.feed.update({ ready: true, hasServed: true, activity: undefined, problem: undefined });
  }

  async #listPeers(signal: AbortSignal): Promise<void> {
    const { name, driver, feed } = this.#options;
    let listed = await driver.listPeers(signal).catch(messageOf);
    if (signal.aborted) return;
    if (Array.isArray(listed) && !listed.some((peer) => peer.name === name)) {
      listed = `memberList does not name the member that ran it: "${listed.map((peer) => peer.name).join(' ')}"`;
    }
    if (typeof listed === 'string') feed.update({ peers: undefined, listProblem: listed });
    else feed.update({ listProblem: undefined, ...(!isSameJson(listed, feed.current.peers) && { peers: listed }) });
  }

  #setback(why: string): Partial<Observation> {
    const { feed, clock } = this.#options;
    const isStarting = !feed.current.hasServed && clock.now() - this.#startedAt < STARTS_WITHIN_MS;
    return isStarting ? { activity: `starting: ${why}` } : { problem: why };
  }

  #failed(problem: string): void {
    const { feed, log } = this.#options;
    if (problem !== feed.current.problem) log.error({ error: problem }, 'the engine is down');
    feed.update({ ...SERVES_NOBODY, engine: 'crashed', state: 'changing', hasServed: false, problem });
  }
}
