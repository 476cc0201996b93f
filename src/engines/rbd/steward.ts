/** Carries out an RbdMirror's orders on one Ceph cluster, with one admin key. Each concern goes at its own pace. */
import { setMaxListeners } from 'node:events';
import type { DriverContext } from '../../agent/driver.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import type { AdminReport, ClusterReport, ImageFigures, MirrorOrders, UserReport } from '../../protocol/mirror.ts';
import { CEPH_CONF, idOf } from '../../protocol/mirror.ts';
import { Ceph } from './ceph.ts';
import { readFacts } from './cluster-facts.ts';
import { JobRun } from './job.ts';
import { Ledger } from './ledger.ts';
import type { Site } from './peer.ts';
import { Peering } from './peering.ts';
import { forEachInTurn, Routine } from './routine.ts';
import { Survey } from './survey.ts';
import { removeUser, tendUser } from './user.ts';

const REST_MS = { settled: 30_000, unsettled: 5000 };
const PEERS_FIRST_MS = 1500;
/** A survey runs a command for each pool, and would hold up those that the first daemon waits for. */
const USER_FIRST_MS = 3000;

export class Steward {
  readonly #context: DriverContext;
  readonly #stopped = new AbortController();
  readonly #site: Site;
  readonly #peering: Peering;
  readonly #survey: Survey;
  readonly #routines: Record<'cluster' | 'user', Routine>;
  readonly #jobs = new Map<string, JobRun>();
  /** Resolves once every job that was called off has ended. */
  #calledOff: Promise<unknown> = Promise.resolve();
  #orders: MirrorOrders;
  #cluster: ClusterReport | undefined;
  #user: UserReport | undefined;
  #isRightCluster = false;

  constructor(context: DriverContext, orders: MirrorOrders) {
    const { signal } = this.#stopped;
    // Every routine and every command listens to it.
    setMaxListeners(0, signal);
    const ceph = new Ceph('Ceph', CEPH_CONF, orders.access);
    this.#context = context;
    this.#orders = orders;
    this.#site = { ceph, ledger: new Ledger(ceph, orders.user.name, signal), directory: context.runDirectory, signal };
    this.#peering = new Peering(this.#site, () => this.#survey.wake());
    this.#survey = new Survey(
      ceph,
      signal,
      sleep(systemClock, orders.user.wasInForce ? 0 : USER_FIRST_MS, signal),
      () => this.#routines.cluster.wake(),
    );
    this.#routines = {
      cluster: new Routine(() => this.#readCluster(), signal),
      user: new Routine(() => this.#tendUser(), signal),
    };
    this.#peering.follow(this.#wishesOf(orders));
  }

  get report(): AdminReport {
    return {
      cluster: this.#cluster,
      user: this.#user,
      peers: this.#peering.reports,
      leftovers: this.#peering.leftovers,
      pools: this.#survey.pools,
      jobs: [...this.#jobs.values()].map(({ report }) => report),
    };
  }

  get images(): ImageFigures[] | undefined {
    return this.#survey.images;
  }

  /** Whether it has looked at everything once, and so can take another pod's place. */
  get hasLooked(): boolean {
    const hasPeers = this.#peering.reports.length >= this.#orders.peers.length;
    return this.#cluster !== undefined && this.#survey.hasLooked && hasPeers;
  }

  serves({ access }: MirrorOrders): boolean {
    return isSameJson(access, this.#orders.access);
  }

  follow(orders: MirrorOrders): void {
    const before = this.#orders;
    this.#orders = orders;
    const differs = (part: (of: MirrorOrders) => unknown): boolean => !isSameJson(part(before), part(orders));
    if (differs((of) => this.#wishesOf(of))) this.#peering.follow(this.#wishesOf(orders));
    if (differs((of) => [of.user.key, of.isEnding, this.#mayChange(of), this.#acts(of)])) this.#routines.user.wake();
    this.#followJobs();
  }

  stop(): void {
    this.#stopped.abort();
  }

  #acts({ actor }: MirrorOrders): boolean {
    return actor === this.#context.member;
  }

  #mayChange(orders: MirrorOrders): boolean {
    return orders.mayChange && !orders.isEnding && this.#acts(orders);
  }

  #wishesOf(orders: MirrorOrders): Parameters<Peering['follow']>[0] {
    return {
      peers: orders.peers,
      unreadable: orders.unreadable,
      mayChange: this.#mayChange(orders),
      acts: this.#acts(orders),
    };
  }

  #followJobs(): void {
    const jobs = this.#isRightCluster && this.#acts(this.#orders) ? this.#orders.jobs : [];
    for (const [id, run] of this.#jobs) {
      if (jobs.some((job) => job.id === id)) continue;
      run.stop();
      this.#jobs.delete(id);
      this.#calledOff = Promise.all([this.#calledOff, run.ended]);
      this.#survey.wake();
    }
    for (const job of jobs) {
      if (!this.#jobs.has(job.id)) this.#jobs.set(job.id, new JobRun(job, this.#site, this.#calledOff));
      this.#jobs.get(job.id)?.renew(job);
    }
  }

  async #readCluster(): Promise<number> {
    const { ceph, signal } = this.#site;
    const id = idOf(this.#orders.access);
    const facts = await readFacts(ceph, this.#context.command, signal).catch(messageOf);
    this.#cluster = typeof facts === 'string' ? { id, problem: facts } : { id, facts };
    if (typeof facts === 'string') return REST_MS.unsettled;
    this.#isRightCluster = facts.fsid === this.#orders.access.fsid;
    this.#followJobs();
    return facts.errors.length === 0 ? REST_MS.settled : REST_MS.unsettled;
  }

  async #tendUser(): Promise<number> {
    const orders = this.#orders;
    const { ceph, signal } = this.#site;
    const id = idOf(orders.user.key);
    if (this.#mayChange(orders) && !orders.user.wasInForce) await this.#letPeersGoFirst();
    const work = orders.isEnding ? this.#leave(orders) : tendUser(ceph, orders.user, this.#mayChange(orders), signal);
    this.#user = await work.then(
      (state): UserReport => ({ id, state }),
      (error: unknown): UserReport => ({ id, state: 'Failed', problem: messageOf(error) }),
    );
    return this.#user.state === 'Failed' ? REST_MS.unsettled : REST_MS.settled;
  }

  /** A daemon starts as soon as its user exists, and would find a later peer only at its next look. */
  async #letPeersGoFirst(): Promise<void> {
    const deadline = systemClock.now() + PEERS_FIRST_MS;
    while (this.#peering.isImporting && systemClock.now() < deadline) await sleep(systemClock, 20);
  }

  /** The peers stay, since the other site may still copy from this one. They are then nobody's. */
  async #leave({ user }: MirrorOrders): Promise<'Removed'> {
    const { ceph, ledger, signal } = this.#site;
    await removeUser(ceph, user.name, signal);
    await forEachInTurn(await ledger.pools(), (pool) => ledger.drop(pool));
    return 'Removed';
  }
}
