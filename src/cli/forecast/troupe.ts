/**
 * Stands in for one set's agents, on the assumption that all goes well: a new pod comes up, a follower catches up, and
 * an action works. A member that is in trouble now says what it says now, for as long as it keeps its pod.
 */
import type { MemberSet } from '../../api/member-set.ts';
import { faultOf } from '../../control/conditions.ts';
import type { Pod } from '../../kube/objects.ts';
import { contentsVersionOf } from '../../members/contents.ts';
import { diagnose } from '../../members/diagnosis.ts';
import { departureOf, isHealthy, isLeaving, isPodReady, namesOf } from '../../members/facts.ts';
import type { LeadershipPlan } from '../../members/lane.ts';
import type { Hearing, MemberView, Snapshot } from '../../members/snapshot.ts';
import { UNHEARD } from '../../members/snapshot.ts';
import type { Assignment, Observation } from '../../protocol/messages.ts';
import { Group } from './group.ts';
import { underRecord } from './record.ts';

const uidOf = (pod: Pod | undefined): string => pod?.metadata.uid ?? '';

/** Without a claim, the data lives as long as the pod. */
const volumeKey = ({ claim, pod }: MemberView): string => claim?.metadata.uid ?? uidOf(pod);

/** Where the user cannot hear the agents, status has to speak for them. */
function isInTrouble(snapshot: Snapshot, member: MemberView): boolean {
  const { set } = snapshot;
  if (departureOf(snapshot, member)?.drainingSince !== undefined) return false;
  if (!member.observation && !isLeaving(member)) {
    const isShownReady = set.status?.members?.some(({ name, ready }) => name === member.name && ready);
    if (isShownReady && isPodReady(member.pod)) return false;
    if (faultOf(set, 'Degraded')) return true;
  }
  return !isHealthy(snapshot, member) && diagnose(snapshot, member).isTrouble;
}

export class Troupe {
  /** What each member in trouble goes on saying, by its pod's UID. */
  readonly #stuck = new Map<string, Hearing>();
  readonly #volumeIds = new Map<string, string>();
  readonly #orderIds = new Map<string, string>();
  readonly #assignments = new Map<string, Assignment>();
  readonly #askingToRestart = new Set<string>();
  readonly #group: Group;
  #heard = new Map<string, Observation>();

  constructor(now: Snapshot) {
    this.#group = new Group(now);
    for (const member of now.members) {
      const { name, pod, contact, observation } = member;
      const volumeId = observation?.volumeId ?? now.record?.volumes[name] ?? now.roster?.seats[name]?.volumeId;
      if (volumeId !== undefined) this.#volumeIds.set(volumeKey(member), volumeId);
      if (observation?.needsRestart) this.#askingToRestart.add(uidOf(pod));
      if (pod && isInTrouble(now, member)) this.#stuck.set(uidOf(pod), { contact, observation });
    }
  }

  /** Whether the engine has had to elect a leader, whom nobody can foresee. */
  get hasElected(): boolean {
    return this.#group.hasElected;
  }

  isStuck(pod: Pod | undefined): boolean {
    return this.#stuck.has(uidOf(pod));
  }

  /** Such a pod never ends. */
  isOnLostNode(pod: Pod): boolean {
    return this.#stuck.get(uidOf(pod))?.contact === 'silent';
  }

  hear(pod: Pod): Hearing {
    const observation = this.#heard.get(uidOf(pod));
    return this.#stuck.get(uidOf(pod)) ?? (observation ? { contact: 'heard', observation } : UNHEARD);
  }

  receive(messages: LeadershipPlan['messages']): void {
    for (const { pod, message } of messages) {
      if (message.type === 'obey') this.#orderIds.set(uidOf(pod), message.order.id);
      if (message.type === 'assign') this.#assignments.set(uidOf(pod), message.assignment);
    }
  }

  /** Every member does at once what the set's status asks of it. */
  act(snapshot: Snapshot): void {
    const { record, roster, policy, members } = snapshot;
    const running = members.filter(({ pod }) => isPodReady(pod) && !this.isStuck(pod));
    const idOf = (member: MemberView): string => this.#volumeIds.get(volumeKey(member)) ?? volumeKey(member);
    const known = running.filter(
      (member) =>
        policy.traits.isStateless ||
        (record?.volumes[member.name] ?? roster?.seats[member.name]?.volumeId) === idOf(member),
    );
    if (roster) this.#group.act(snapshot, namesOf(known));
    const conductOf = ({ name }: MemberView): Partial<Observation> => {
      if (policy.traits.isStateless) return { state: 'running', ready: true, hasServed: true };
      return record ? underRecord(record, name, namesOf(known)) : this.#group.seenBy(snapshot, name);
    };
    const observations = running.map((member) => ({
      ...this.#waiting(snapshot.set, member, idOf(member)),
      contentsVersion: contentsVersionOf(snapshot),
      passwordVersion: snapshot.credentials?.metadata.resourceVersion,
      ...(known.includes(member) && { data: 'intact' as const, engine: 'up' as const, ...conductOf(member) }),
    }));
    this.#heard = new Map(observations.map((observation) => [observation.podUid, observation]));
  }

  #waiting(set: MemberSet, member: MemberView, volumeId: string): Observation {
    const podUid = uidOf(member.pod);
    const isUsed = this.#volumeIds.has(volumeKey(member));
    const { id, leave, rebalance } = this.#assignments.get(podUid) ?? {};
    return {
      podUid,
      volumeId,
      orderId: id ?? this.#orderIds.get(podUid),
      clearance: leave && { leaveId: leave.id, drain: leave.drain && 'drained' },
      rebalance: rebalance && { id: rebalance.id, state: 'succeeded', output: '' },
      generation: set.metadata.generation,
      data: isUsed ? 'intact' : 'empty',
      engine: 'stopped',
      state: 'changing',
      fenced: false,
      ready: false,
      streaming: false,
      followers: [],
      closeFollowers: [],
      prepared: true,
      leaving: isLeaving(member),
      needsRestart: this.#askingToRestart.has(podUid),
    };
  }
}
