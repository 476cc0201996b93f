import type { Disk } from '../world/disk.ts';
import type { Stage } from '../world/stage.ts';

const TICK_MS = 250;
const ELECTION_MS = 1000;

/** What a member's data directory holds. `id` tells it from every other that had its name. */
export interface Data {
  id: number;
  applied: number;
}

/** One running engine process. */
export interface Node {
  name: string;
  disk: Disk;
  data: Data;
  isFrozen: boolean;
  /** When it last heard a leader, and of which term. A deposed leader believes in itself for a while. */
  heardAt: number;
  term: number;
  believesItLeads: boolean;
  /** It takes no entries until then. */
  lagsUntil: number;
  onRemoved(): void;
}

/**
 * An engine that elects its own leader, reduced to its outcome: a leader exists while it reaches a majority of the
 * voters, and the membership changes only through that leader.
 */
export class Consensus {
  readonly members = new Map<string, { id: number; isVoter: boolean; hasRun: boolean }>();
  readonly nodes = new Map<string, Node>();
  readonly data = new WeakMap<Disk, Data>();
  /** Every change of the membership, in order. */
  readonly changes: string[] = [];
  datasetId: string | undefined;
  leader: Node | undefined;
  leadsSince = 0;
  term = 8;
  committed = 0;
  committedAt = 0;
  readonly #stage: Stage;
  #ids = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#tick();
  }

  get voters(): string[] {
    return [...this.members].flatMap(([name, { isVoter }]) => (isVoter ? [name] : []));
  }

  get majority(): number {
    return (this.voters.length >> 1) + 1;
  }

  belongs({ name, data }: Node): boolean {
    return this.members.get(name)?.id === data.id;
  }

  /** Whether it has a leader, by its own lights. */
  serves(node: Node | undefined): boolean {
    return node !== undefined && !node.isFrozen && this.#stage.clock.now() - node.heardAt < 2 * ELECTION_MS;
  }

  change(verb: 'add learner' | 'add voter' | 'promote' | 'remove', name: string): void {
    const member = this.members.get(name);
    if (verb === 'remove') this.members.delete(name);
    else if (verb === 'promote') member.isVoter = true;
    else this.members.set(name, { id: ++this.#ids, isVoter: verb === 'add voter', hasRun: false });
    this.changes.push(`${verb} ${name}`);
    this.#stage.note('engine', `${verb} ${name}`);
  }

  elect(node: Node): void {
    if (this.leader && this.#reach(node, this.leader)) this.leader.believesItLeads = false;
    this.leader = node;
    this.leadsSince = this.#stage.clock.now();
    Object.assign(node, { term: ++this.term, believesItLeads: true, heardAt: this.leadsSince });
    this.#stage.note('engine', `${node.name} leads term ${this.term}`);
  }

  hasQuorum(node: Node | undefined): boolean {
    if (!node || this.nodes.get(node.name) !== node || !this.voters.includes(node.name) || !this.belongs(node))
      return false;
    const votes = this.voters.map((name) => this.nodes.get(name));
    return votes.filter((voter) => voter && this.belongs(voter) && this.#reach(node, voter)).length >= this.majority;
  }

  #reach(a: Node, b: Node): boolean {
    return !a.isFrozen && !b.isFrozen && this.#stage.network.connects(a.disk.node, b.disk.node);
  }

  #tick(): void {
    const { clock } = this.#stage;
    const now = clock.now();
    clock.after(TICK_MS, () => this.#tick());
    if (!this.hasQuorum(this.leader) && now - this.committedAt >= ELECTION_MS) {
      const fit = [...this.nodes.values()].filter((node) => this.hasQuorum(node));
      if (fit.length > 0) this.elect(this.#stage.pick(fit));
    }
    const { leader } = this;
    if (!this.hasQuorum(leader)) return;
    this.committed++;
    this.committedAt = now;
    for (const node of this.nodes.values()) {
      if (!this.#reach(leader, node)) continue;
      if (!this.belongs(node)) node.onRemoved();
      else Object.assign(node, { heardAt: now, term: this.term, believesItLeads: node === leader });
      if (node === leader || now >= node.lagsUntil) node.data.applied = this.committed;
    }
  }
}
