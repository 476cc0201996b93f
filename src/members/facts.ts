/** What the planners ask of a snapshot. */
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { LeaderRecord, Rule } from '../api/record.ts';
import type { Pod } from '../kube/objects.ts';
import type { Observation } from '../protocol/messages.ts';
import { formsQuorum, meetsEveryQuorum } from '../protocol/quorum.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

export const namesOf = (members: readonly { name: string }[]): string[] => members.map(({ name }) => name);

export function memberNamed({ members }: Snapshot, name: string | undefined): MemberView | undefined {
  return members.find((member) => member.name === name);
}

export const bindingRules = (record: LeaderRecord): Rule[] => [record, ...record.earlier];

export const isCounted = (record: LeaderRecord, name: string): boolean =>
  bindingRules(record).some(({ members }) => members.includes(name));

/** Sealing these members fences any leader, and finds every write that was copied. */
export const completeTheCount = (record: LeaderRecord, names: string[]): boolean =>
  bindingRules(record).every((rule) => meetsEveryQuorum(rule, names));

export function mayHoldData({ claim, isWanted }: MemberView): boolean {
  const isRetired = !isWanted && claim?.metadata.annotations?.[ANNOTATION.retired] !== undefined;
  return claim?.spec.volumeName !== undefined && !isRetired;
}

export function isPodReady(pod: Pod | undefined): boolean {
  return pod?.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;
}

export const isLeaving = ({ pod, observation }: MemberView): boolean =>
  pod?.metadata.deletionTimestamp !== undefined || observation?.leaving === true;

export const podRevision = ({ pod }: MemberView): string | undefined => pod?.metadata.labels?.[LABEL.revision];

export function isOutdated(snapshot: Snapshot, member: MemberView): boolean {
  if (!member.pod) return false;
  return podRevision(member) !== snapshot.updateRevision || member.observation?.needsRestart === true;
}

export const isBeingReplaced = ({ set }: Snapshot, { name }: MemberView): boolean =>
  set.status?.replacing?.member === name;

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

/** The engine says at both ends that the member replicates, and Kubernetes counts it as available too. */
export function isHealthy(snapshot: Snapshot, member: MemberView): boolean {
  const leader = servingLeader(snapshot);
  const observation = currentView(snapshot, member);
  if (!leader || !observation?.ready || isLeaving(member) || !isPodReady(member.pod)) return false;
  return member === leader || (observation.streaming && leader.observation.followers.includes(member.name));
}

/** Orders members by the first test that tells them apart. Passing comes first. */
export function preferring<T>(...tests: ((item: T) => boolean)[]): (a: T, b: T) => number {
  return (a, b) => tests.map((test) => Number(test(b)) - Number(test(a))).find((order) => order !== 0) ?? 0;
}
