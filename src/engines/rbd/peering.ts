/** Gives each pool's peer a routine of its own, so that a dead one holds up no other. */
import { messageOf } from '../../base/logger.ts';
import type { MirrorOrders, PeerReport } from '../../protocol/mirror.ts';
import { idOf } from '../../protocol/mirror.ts';
import type { Finding, Site } from './peer.ts';
import { removeOwnPeer, tendPeer } from './peer.ts';
import { Routine } from './routine.ts';

const REST_MS = { settled: 15_000, unsettled: 5000, idle: 3_600_000 };

type Wishes = Pick<MirrorOrders, 'peers' | 'unreadable' | 'mayChange'> & { acts: boolean };

interface Tended {
  routine?: Routine;
  report?: PeerReport;
  /** The order that was last seen through. */
  imported?: string;
  leftover?: string;
}

export class Peering {
  readonly #site: Site;
  readonly #onChange: () => void;
  readonly #pools = new Map<string, Tended>();
  readonly #discovery: Routine;
  #wishes: Wishes = { peers: [], unreadable: [], mayChange: false, acts: false };

  constructor(site: Site, onChange: () => void) {
    this.#site = site;
    this.#onChange = onChange;
    this.#discovery = new Routine(() => this.#discover(), site.signal);
  }

  get reports(): PeerReport[] {
    return [...this.#pools.values()].flatMap(({ report }) => report ?? []);
  }

  get leftovers(): string[] {
    return [...this.#pools.values()].flatMap(({ leftover }) => leftover ?? []);
  }

  get isImporting(): boolean {
    return this.#wishes.peers.length > this.reports.filter(({ state }) => state !== 'Pending').length;
  }

  follow(wishes: Wishes): void {
    if (wishes.acts && !this.#wishes.acts) this.#site.ledger.forget();
    this.#wishes = wishes;
    this.#discovery.wake();
    for (const { routine } of this.#pools.values()) routine?.wake();
    for (const { pool } of wishes.peers) this.#adopt(pool);
  }

  #adopt(pool: string): void {
    if (this.#pools.has(pool)) return;
    const tended: Tended = {};
    this.#pools.set(pool, tended);
    tended.routine = new Routine(() => this.#tend(pool, tended), this.#site.signal);
  }

  /** Finds the peers that left the spec before this pod began. */
  async #discover(): Promise<number> {
    const pools = this.#wishes.acts ? await this.#site.ledger.pools().catch(() => undefined) : [];
    for (const pool of pools ?? []) this.#adopt(pool);
    return pools ? REST_MS.idle : REST_MS.unsettled;
  }

  async #tend(pool: string, tended: Tended): Promise<number> {
    const { peers, mayChange } = this.#wishes;
    const order = peers.find((peer) => peer.pool === pool);
    if (!order) {
      tended.report = tended.imported = undefined;
      const problem = mayChange ? await this.#release(pool).catch(messageOf) : undefined;
      tended.leftover = problem && `The former peer of pool ${pool} cannot be removed yet: ${problem}.`;
      return problem ? REST_MS.unsettled : REST_MS.idle;
    }
    const id = idOf(order);
    const finding = await tendPeer(this.#site, order, { mayChange, wasImported: tended.imported === id }).catch(
      (error: unknown): Finding => ({ state: 'Failed', message: messageOf(error) }),
    );
    const isNews = finding.state !== tended.report?.state;
    tended.report = { id, ...finding };
    tended.leftover = undefined;
    if (finding.state === 'Connected') tended.imported = id;
    if (isNews) this.#onChange();
    return finding.state === 'Connected' ? REST_MS.settled : REST_MS.unsettled;
  }

  async #release(pool: string): Promise<undefined> {
    const entry = await this.#site.ledger.get(pool);
    if (!entry || this.#wishes.unreadable.includes(entry.secretName)) return;
    await removeOwnPeer(this.#site, pool);
    this.#onChange();
  }
}
