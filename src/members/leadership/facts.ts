/** What the planners ask of a record. */
import type { LeaderRecord, Rule } from '../../api/record.ts';
import type { Observation } from '../../protocol/messages.ts';
import { formsQuorum, meetsEveryQuorum } from '../../protocol/quorum.ts';
import { memberNamed } from '../facts.ts';
import type { Policy } from '../policy.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

export const bindingRules = (record: LeaderRecord): Rule[] => [record, ...record.earlier];

export const isCounted = (record: LeaderRecord, name: string): boolean =>
  bindingRules(record).some(({ members }) => members.includes(name));

/** Sealing these members fences any leader, and finds every write that was copied. */
export const completeTheCount = (record: LeaderRecord, names: string[]): boolean =>
  bindingRules(record).every((rule) => meetsEveryQuorum(rule, names));

/** Whether a set of this size writes on alone when it loses its followers. */
export const canDegrade = ({ durability }: Policy, size: number): boolean =>
  durability === 'Preferred' || (durability === 'Async' && size <= 2);

/** What a member says, if it speaks for the volume that the record knows it by. */
export function recordedView({ record }: Snapshot, { name, observation }: MemberView): Observation | undefined {
  return observation && record?.volumes[name] === observation.volumeId ? observation : undefined;
}

/** The same, if it has also stored the record's epoch and leader. */
export function currentView(snapshot: Snapshot, member: MemberView): Observation | undefined {
  const observation = recordedView(snapshot, member);
  const stored = observation?.record;
  const { record } = snapshot;
  return stored && stored.epoch === record?.epoch && stored.leader === record.leader ? observation : undefined;
}

export type ServingLeader = MemberView & { observation: Observation };

/** The record's leader, if its agent says that it leads now. */
export function servingLeader(snapshot: Snapshot): ServingLeader | undefined {
  const leader = memberNamed(snapshot, snapshot.record?.leader);
  const observation = leader && currentView(snapshot, leader);
  return observation?.state === 'leader' && observation.engine === 'up' ? (leader as ServingLeader) : undefined;
}

export function collectsCopies(rule: Rule, leader: ServingLeader): boolean {
  return formsQuorum(rule, [leader.name, ...leader.observation.followers]);
}
