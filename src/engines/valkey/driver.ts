/**
 * Runs Valkey for the agent.
 *
 * - It boots as a replica of nobody, and becomes a primary only in `lead`.
 * - Valkey copies from whichever primary lets it in, even an empty one. Only the leader of its epoch has its user.
 * - Clients are let in once it leads, or has followed for so long that the leader's Service has moved.
 */
import { isDeepStrictEqual } from 'node:util';
import type {
  Acknowledgers,
  Driver,
  DriverContext,
  EngineExited,
  Probe,
  Settings,
  Term,
  Upstream,
} from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import { certificateFiles, configSet, openToClients } from './config.ts';
import { untilCopied } from './copying.ts';
import { demote, detach } from './demotion.ts';
import type { Info } from './info.ts';
import { CANNOT_PERSIST, INFO, parseInfo } from './info.ts';
import { LeaderLink } from './leader-link.ts';
import { LeaderView } from './leader-view.ts';
import { Lifecycle } from './lifecycle.ts';
import { LiveSettings } from './live-settings.ts';
import { FOLLOWER_PREFIX, followerUser, MORE_THAN_EXIST } from './names.ts';
import { offsetOf } from './progress.ts';
import type { Command } from './resp.ts';
import { textsIn } from './resp.ts';
import { Server } from './server.ts';
import { SourceLink } from './source-link.ts';
import { followerRules, listsPassword, switchApplication } from './users.ts';

const LAST_FENCE_MS = 10_000;
/** Valkey tries a primary that refused it again only after a second, so it is sent to one that is ready. */
const PROMOTION_MS = 1000;
const SERVICE_MOVES_MS = 1500;
/** How long a leader may go without serving, as in a slow script, before a planned change kills it. */
const BUSY_LIMIT_MS = 30_000;
const ASK_AGAIN_MS = 50;

/** The most that this run of the server has been allowed to do. */
type Post =
  | { kind: 'detached' }
  | { kind: 'leading'; hasBegun: boolean }
  | { kind: 'following'; upstream: Upstream; link: LeaderLink | SourceLink; admitsClientsAt: number | undefined };

const DETACHED: Post = { kind: 'detached' };

export class ValkeyDriver implements Driver {
  readonly #context: DriverContext;
  readonly #server: Server;
  readonly #settings: LiveSettings;
  readonly #lifecycle: Lifecycle;
  readonly #leaderView: LeaderView;
  #onExit: (exit: EngineExited) => void = () => {};
  #post = DETACHED;
  #unresponsiveSince: number | undefined;
  #neededFollowers = MORE_THAN_EXIST;
  #detectionSeconds = 0;

  constructor(context: DriverContext) {
    this.#context = context;
    this.#server = new Server(context, (exit) => {
      this.#reset();
      this.#onExit(exit);
    });
    this.#settings = new LiveSettings(context, this.#server.connection);
    this.#lifecycle = new Lifecycle(context, this.#server, this.#settings);
    this.#leaderView = new LeaderView(this.#server.sideConnection);
  }

  get #isUnresponsive(): boolean {
    return this.#unresponsiveSince !== undefined;
  }

  onExit(listener: (exit: EngineExited) => void): void {
    this.#onExit = listener;
  }

  hasData(): Promise<boolean> {
    return this.#lifecycle.hasData();
  }

  async initialize(signal: AbortSignal): Promise<void> {
    this.#reset();
    await (await this.#lifecycle.startEmpty(signal)).bookmarkNow();
  }

  async takeRecovered(signal: AbortSignal): Promise<void> {
    await this.#kill();
    await (await this.#lifecycle.startFromFiles(signal)).bookmarkNow();
  }

  takeAdopted(signal: AbortSignal): Promise<void> {
    return this.takeRecovered(signal);
  }

  async configure(settings: Settings, signal: AbortSignal): Promise<string | undefined> {
    this.#detectionSeconds = settings.detectionSeconds;
    const objection = await this.#settings.want(settings);
    if (objection !== undefined || !this.#lifecycle.progress || this.#isUnresponsive) return objection;
    // A server that has hung must still be sealed. `lead` and `follow` try again.
    return this.#settings.apply(signal).catch(() => undefined);
  }

  async stepDown(signal: AbortSignal): Promise<void> {
    while (this.#post.kind === 'leading' && this.#server.isRunning) {
      const askedAt = performance.now();
      if (askedAt - (this.#unresponsiveSince ?? askedAt) >= BUSY_LIMIT_MS) return;
      try {
        await demote(this.#server, signal);
        this.#reset();
      } catch {
        signal.throwIfAborted();
        if (this.#server.isRunning) this.#unresponsiveSince ??= askedAt;
        await sleep(systemClock, ASK_AGAIN_MS, signal);
      }
    }
  }

  async fence(signal: AbortSignal): Promise<void> {
    const { progress } = this.#lifecycle;
    if (!progress) return;
    if (this.#isUnresponsive) return this.#kill();
    try {
      await (this.#post.kind === 'leading' ? demote : detach)(this.#server, signal);
      progress.observe(await this.#server.info(signal));
      this.#post = DETACHED;
    } catch (error) {
      signal.throwIfAborted();
      this.#context.log.warn({ error: messageOf(error) }, 'Valkey could not be fenced, and is killed');
      await this.#kill();
    }
  }

  async position(signal: AbortSignal): Promise<bigint> {
    return (await this.#lifecycle.load(signal)).position;
  }

  async mayHaveLostWrites(signal: AbortSignal): Promise<boolean> {
    return !(await this.#lifecycle.load(signal)).isExact;
  }

  /** Valkey cannot hold a write back, so it refuses it. Each probe repeats the setting, should this one be lost. */
  requireAcknowledgers({ names, count, inTouch = 0 }: Acknowledgers): void {
    const needed = count > names.length ? MORE_THAN_EXIST : Math.max(count, inTouch);
    if (needed === this.#neededFollowers) return;
    this.#neededFollowers = needed;
    if (this.#post.kind === 'leading') this.#server.connection.send([this.#writeRule()]).catch(() => {});
  }

  async lead({ epoch, followerVolumes }: Term, signal: AbortSignal): Promise<void> {
    const progress = await this.#lifecycle.load(signal);
    const users = followerVolumes.map((volumeId) => followerUser(epoch, volumeId));
    await this.#settings.apply(signal);
    await this.#dismissFollowers(users, signal);
    const post = (this.#post = this.#post.kind === 'leading' ? this.#post : { kind: 'leading', hasBegun: false });
    progress.expect({ epoch });
    const admissions = users.map((user) => ['ACL', 'SETUSER', ...followerRules(this.#context, user)]);
    const promotion = [this.#writeRule(), ['REPLICAOF', 'NO', 'ONE'], ...admissions, INFO];
    progress.observe(parseInfo(await this.#server.connection.send(promotion, { signal })));
    // Before the first write, so that after a crash it cannot pass for a leader that has not begun.
    if (!post.hasBegun) await progress.bookmarkNow();
    post.hasBegun = true;
    await this.#admitClients(signal);
  }

  /** A change of leader moves no data, so there is nothing to do ahead of it. */
  async prepareHandover(): Promise<void> {}

  /** Valkey keeps nothing of a stream that it has not applied. */
  async forgetBeyond(): Promise<void> {}

  async follow(upstream: Upstream, signal: AbortSignal): Promise<void> {
    const progress = await this.#lifecycle.load(signal);
    await this.#settings.apply(signal);
    if (this.#post.kind === 'following' && isDeepStrictEqual(upstream, this.#post.upstream)) return;
    const leader = this.#linkTo(upstream);
    const address = await leader.find(signal, PROMOTION_MS).catch(() => upstream.address ?? upstream.host);
    await this.#dismissFollowers([], signal);
    progress.expect(upstream);
    await this.#server.connection.send(leader.commandsToFollow(address), { signal });
    this.#post = { kind: 'following', upstream, link: leader, admitsClientsAt: performance.now() + SERVICE_MOVES_MS };
  }

  async confirmLeader(upstream: Upstream, signal: AbortSignal): Promise<void> {
    await this.#linkTo(upstream).find(signal, PROMOTION_MS);
  }

  /** Valkey takes a new copy by itself when it must. But it cannot find a leader whose address has changed. */
  async canCatchUp(upstream: Upstream, signal: AbortSignal): Promise<boolean> {
    const leader = this.#linkTo(upstream);
    const commands = leader.commandsToFollow(await leader.find(signal));
    if (this.#post.kind === 'following') await this.#server.connection.send(commands, { signal });
    return true;
  }

  /** Valkey cannot undo a write. */
  rewind(upstream: Upstream, _forkPoint: bigint, signal: AbortSignal): Promise<void> {
    return this.copy(upstream, signal);
  }

  async copy(upstream: Upstream, signal: AbortSignal): Promise<void> {
    this.#reset();
    const progress = await this.#lifecycle.startEmpty(signal);
    await this.follow(upstream, signal);
    progress.observe(await untilCopied(this.#server, () => this.canCatchUp(upstream, signal), signal));
    await progress.bookmarkNow();
  }

  async probe(signal: AbortSignal): Promise<Probe | undefined> {
    const { progress } = this.#lifecycle;
    if (!progress) return undefined;
    const info = await this.#ask(signal);
    // One that takes a new copy is not cut off from its leader, and serves nothing either.
    if (info.isLoading || info.isReceivingCopy) return undefined;
    if (info.hasWriteError) throw new Error(CANNOT_PERSIST);
    progress.observe(info);
    progress.bookmarkIfDue(performance.now());
    if (info.isPrimary)
      return { ...this.#leaderView.of(info, progress.position, this.#detectionSeconds), needsRestart: false };
    const link = this.#post.kind === 'following' ? this.#post.link : undefined;
    const { isLeading, ...standing } =
      link instanceof SourceLink ? await link.look(info, signal) : { isLeading: undefined };
    // A source pings at its own pace.
    const silentSeconds = info.primarySilentSeconds ?? Infinity;
    const streaming =
      isLeading === undefined ? silentSeconds <= this.#detectionSeconds : isLeading && silentSeconds < Infinity;
    return {
      ...standing,
      role: 'standby',
      streaming,
      position: progress.position,
      caughtUp: streaming && (await this.#admitsReaders(signal)),
      needsRestart: false,
    };
  }

  async asksFor(password: string, signal: AbortSignal): Promise<boolean> {
    return listsPassword(textsIn(await this.#server.connection.send([['ACL', 'LIST']], { signal })), password);
  }

  /** Valkey reads the files again when it is told their names, even the same ones. */
  async takeKeyring(signal: AbortSignal): Promise<boolean> {
    if (this.#server.isRunning)
      await this.#server.sideConnection.send([configSet(certificateFiles(this.#context))], { signal });
    return true;
  }

  bytesAt(position: bigint): bigint {
    return offsetOf(position);
  }

  async stop(): Promise<void> {
    await this.stepDown(AbortSignal.timeout(BUSY_LIMIT_MS)).catch(() => {});
    await this.fence(AbortSignal.timeout(LAST_FENCE_MS)).catch(() => this.#kill());
    await this.#lifecycle.shutDown();
  }

  #linkTo(upstream: Upstream): LeaderLink | SourceLink {
    return upstream.source ? new SourceLink(upstream.source) : new LeaderLink(this.#context, upstream);
  }

  #reset(): void {
    this.#post = DETACHED;
    this.#unresponsiveSince = undefined;
  }

  #kill(): Promise<void> {
    this.#reset();
    return this.#lifecycle.kill();
  }

  /** Deleting a user ends its connections. */
  async #dismissFollowers(kept: string[], signal: AbortSignal): Promise<void> {
    const users = textsIn(await this.#server.connection.send([['ACL', 'USERS']], { signal }));
    const others = users.filter((user) => user.startsWith(FOLLOWER_PREFIX) && !kept.includes(user));
    if (others.length > 0) await this.#server.connection.send([['ACL', 'DELUSER', ...others]], { signal });
  }

  async #admitsReaders(signal: AbortSignal): Promise<boolean> {
    const post = this.#post;
    if (post.kind !== 'following' || performance.now() < (post.admitsClientsAt ?? 0)) return false;
    if (post.admitsClientsAt !== undefined) await this.#admitClients(signal);
    post.admitsClientsAt = undefined;
    return true;
  }

  async #admitClients(signal: AbortSignal): Promise<void> {
    await this.#server.connection.send([switchApplication('on'), configSet(openToClients(this.#context))], { signal });
  }

  #writeRule(): Command {
    return ['CONFIG', 'SET', 'min-replicas-to-write', this.#neededFollowers];
  }

  async #ask(signal: AbortSignal): Promise<Info> {
    const commands = this.#post.kind === 'leading' ? [this.#writeRule(), INFO] : [INFO];
    const askedAt = performance.now();
    try {
      const info = parseInfo(await this.#server.connection.send(commands, { signal }));
      this.#unresponsiveSince = undefined;
      return info;
    } catch (error) {
      if (!signal.aborted && this.#server.isRunning) this.#unresponsiveSince ??= askedAt;
      throw error;
    }
  }
}
