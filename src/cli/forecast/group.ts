import type { Task } from '../../api/roster.ts';
import { can, hasLeaderRole, roleNamed } from '../../members/facts.ts';
import { peersOf } from '../../members/roster/facts.ts';
import type { Snapshot } from '../../members/snapshot.ts';
import type { Observation } from '../../protocol/messages.ts';
import { majorityOf } from '../../protocol/quorum.ts';

/** Stands in for an engine that keeps its own membership, and elects its own leader if it has one. */
export class Group {
  hasElected = false;
  /** Whether each member that it lists has a vote. */
  readonly #peers: Map<string, boolean>;
  /** Removed, and still running. They do not join again by themselves. */
  #expelled: string[] = [];
  readonly #roles: Map<string, string | undefined>;
  #leader: string | undefined;
  #term: bigint;

  constructor(now: Snapshot) {
    const { set, roster, regime, members } = now;
    const seated = Object.entries(roster?.seats ?? {}).filter(([, { isJoining }]) => !isJoining);
    const peers = peersOf(now) ?? seated.map(([name, { isVoter }]) => ({ name, isVoter }));
    this.#peers = new Map(peers.map(({ name, isVoter }) => [name, isVoter]));
    this.#roles = new Map(set.status?.members?.map(({ name, role }) => [name, role]));
    this.#leader = regime.lastLeader(now);
    // Beyond any claim of a member that is stuck.
    this.#term = members.reduce((sum, { observation }) => sum + BigInt(observation?.term ?? 0), 1n);
  }

  act(snapshot: Snapshot, running: string[]): void {
    const { roster } = snapshot;
    const founders = this.#peers.size === 0 ? (roster?.founders ?? []) : [];
    this.#expelled = this.#expelled.filter((name) => running.includes(name));
    const strangers = running.filter((name) => !this.#peers.has(name) && !this.#expelled.includes(name));
    const selfJoining = can(snapshot, 'memberJoin') ? [] : strangers;
    for (const name of founders) this.#peers.set(name, true);
    for (const name of selfJoining) this.#peers.set(name, founders.includes(name) || !can(snapshot, 'promote'));
    if (!can(snapshot, 'memberList'))
      for (const name of this.#peers.keys()) if (!roster?.seats[name]) this.#peers.delete(name);
    if (roster?.task && !roster.task.failure && running.includes(roster.task.runner)) this.#run(snapshot, roster.task);
    if (hasLeaderRole(snapshot) && !running.includes(this.#leader ?? '')) this.#elect(running);
  }

  seenBy(snapshot: Snapshot, name: string): Partial<Observation> {
    const { roster } = snapshot;
    if (!this.#peers.has(name)) return { roster };
    const peers = [...this.#peers].map(([peer, isVoter]) => ({ name: peer, isVoter }));
    return {
      roster,
      state: 'running',
      ready: true,
      hasServed: true,
      role: this.#roleOf(snapshot, name),
      term: String(this.#term),
      peers: can(snapshot, 'memberList') ? peers : undefined,
    };
  }

  #run(snapshot: Snapshot, { action, target }: Task): void {
    if (action === 'switchover') this.#leader = target;
    if (action === 'memberJoin') this.#peers.set(target, !can(snapshot, 'promote'));
    if (action === 'promote') this.#peers.set(target, true);
    if (action === 'memberLeave' && this.#peers.delete(target)) this.#expelled.push(target);
  }

  #elect(running: string[]): void {
    const voters = [...this.#peers].flatMap(([name, isVoter]) => (isVoter ? [name] : []));
    const electors = voters.filter((name) => running.includes(name));
    this.#leader = electors.length >= majorityOf(voters.length) ? electors[0] : undefined;
    this.hasElected ||= this.#leader !== undefined && voters.length > 1;
  }

  /** A member keeps the role that it has now, for as long as that fits its vote. */
  #roleOf(snapshot: Snapshot, name: string): string | undefined {
    const { roles } = snapshot.policy.traits;
    const choices = [roleNamed(snapshot, this.#roles.get(name)), ...roles].filter(
      (role) => role?.leader === (name === this.#leader),
    );
    return (choices.find((role) => role?.voter === this.#peers.get(name)) ?? choices[0])?.name;
  }
}
