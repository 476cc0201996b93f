/**
 * One path changes the leader, whatever the cause: bump the epoch, seal, count, choose, promote.
 * Each pass writes at most one record, by compare-and-swap, and orders only what is already written.
 */
import { memberSets } from '../../api/member-set.ts';
import { RECORD_FORMAT } from '../../api/record.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Effect } from '../../control/effects.ts';
import { writeStatus } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import type { Pod } from '../../kube/objects.ts';
import type { ToAgent } from '../../protocol/messages.ts';
import { completeTheCount, isPodReady, memberNamed, namesOf, servingLeader } from '../facts.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { isSealingLeaderFirst, planElection } from './election.ts';
import { planFailover } from './failover.ts';
import { planFirstRecord } from './first-record.ts';
import { planHandover } from './handover.ts';
import { missingOrder } from './orders.ts';
import { planRouting } from './routing.ts';
import { planRule } from './rule.ts';
import { planVolumes } from './volumes.ts';

export interface LeadershipPlan {
  messages: { pod: Pod; message: ToAgent }[];
  effects: Effect[];
  wait: Wait | undefined;
  /** This operator hears too few members for a count, and another might hear enough. */
  isCutOff: boolean;
}

export function planLeadership(snapshot: Snapshot, timers: Timers, newDatasetId: string): LeadershipPlan {
  const { set, record } = snapshot;
  const written = ({ record: next }: Decision): Effect[] =>
    next ? [writeStatus(memberSets, set, { ...set.status, record: next })] : [];
  if (!record) {
    const decision = planFirstRecord(snapshot, newDatasetId);
    return { messages: [], effects: written(decision), wait: decision.wait, isCutOff: false };
  }
  if (record.format !== RECORD_FORMAT) {
    const message = `The record has format ${record.format}, from a newer Baton: upgrade the operator.`;
    return { messages: [], effects: [], wait: { reason: 'NewerFormat', message }, isCutOff: false };
  }
  const recorded = snapshot as Recorded;
  const decision = decide(recorded, timers);
  return {
    messages: messagesFor(recorded, decision, timers),
    effects: [...planRouting(recorded), ...written(decision)],
    wait: decision.wait,
    isCutOff: isCutOff(recorded, decision),
  };
}

function decide(snapshot: Recorded, timers: Timers): Decision {
  const leader = memberNamed(snapshot, snapshot.record.leader);
  const serving = servingLeader(snapshot);
  // Every step is asked, so that its timers keep running. The first that has a record to write wins.
  const decisions = [
    leader ? planFailover(snapshot, leader, timers) : planElection(snapshot, timers),
    planVolumes(snapshot),
    serving && planRule(snapshot, serving, timers),
    serving && planHandover(snapshot, serving, timers),
  ];
  const first = <Field extends keyof Decision>(field: Field): Decision[Field] =>
    decisions.find((decision) => decision?.[field])?.[field];
  return { record: first('record'), wait: first('wait'), prepare: first('prepare') };
}

function messagesFor(snapshot: Recorded, { prepare }: Decision, timers: Timers): LeadershipPlan['messages'] {
  const { epoch, change } = snapshot.record;
  const isLeaderFirst = isSealingLeaderFirst(snapshot, timers);
  return snapshot.members.flatMap((member): LeadershipPlan['messages'] => {
    const { name, pod } = member;
    if (!pod || (isLeaderFirst && name !== change.from)) return [];
    const order = missingOrder(snapshot, member);
    if (order) return [{ pod, message: { type: 'obey', order } }];
    return prepare && member.observation?.prepared === false ? [{ pod, message: { type: 'prepare', epoch } }] : [];
  });
}

function isCutOff({ record, members }: Recorded, { wait }: Decision): boolean {
  const failed = wait?.reason === 'FailoverUnsafe' ? record.leader : undefined;
  const heard = namesOf(
    members.filter(({ name, contact }) => name !== failed && (contact === 'heard' || contact === 'dialling')),
  );
  const silent = namesOf(members.filter(({ contact, pod }) => contact === 'silent' && isPodReady(pod)));
  return !completeTheCount(record, heard) && completeTheCount(record, [...heard, ...silent]);
}
