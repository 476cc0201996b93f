/**
 * One path changes the leader, whatever the cause: bump the epoch, seal, count, choose, promote.
 * Each pass writes at most one record, by compare-and-swap, and orders only what is already written.
 */
import { memberSets } from '../../api/member-set.ts';
import { followsSource, RECORD_FORMAT } from '../../api/record.ts';
import type { Effect } from '../../control/effects.ts';
import { writeStatus } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { isPodReady, memberNamed, namesOf } from '../facts.ts';
import type { LeadershipPlan } from '../lane.ts';
import { newerFormat } from '../lane.ts';
import { planRouting } from '../routing.ts';
import type { Snapshot } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { completeTheCount, servingLeader } from './facts.ts';
import { isSealingLeaderFirst, planElection } from './election.ts';
import { planFailover } from './failover.ts';
import { planFirstRecord } from './first-record.ts';
import { planHalt } from './halt.ts';
import { planHandover } from './handover.ts';
import { missingOrder } from './orders.ts';
import { planOverride } from './override.ts';
import { planRule } from './rule.ts';
import { planTakeover } from './takeover.ts';
import { planVolumes } from './volumes.ts';

export function planLeadership(snapshot: Snapshot, timers: Timers, newDatasetId: string): LeadershipPlan {
  const { set, record } = snapshot;
  const written = ({ record: next }: Decision): Effect[] =>
    next ? [writeStatus(memberSets, set, { ...set.status, record: next })] : [];
  if (!record) {
    const decision = planFirstRecord(snapshot, newDatasetId);
    return { messages: [], effects: written(decision), wait: decision.wait, isCutOff: false };
  }
  if (record.format !== RECORD_FORMAT) return newerFormat('record', record.format);
  const recorded = snapshot as Recorded;
  const decision = planHalt(recorded) ?? decide(recorded, timers);
  return {
    messages: messagesFor(recorded, decision, timers),
    effects: [...planRouting(snapshot, record.leader, record.epoch), ...written(decision)],
    wait: decision.wait,
    isCutOff: isCutOff(recorded, decision),
  };
}

function planSuccession(snapshot: Recorded, timers: Timers): Decision | undefined {
  const leader = memberNamed(snapshot, snapshot.record.leader);
  if (leader) return planFailover(snapshot, leader, timers);
  return followsSource(snapshot.record) ? planTakeover(snapshot) : planElection(snapshot, timers);
}

function decide(snapshot: Recorded, timers: Timers): Decision {
  const serving = servingLeader(snapshot);
  // Every step is asked, so that its timers keep running. The first that has a record to write wins.
  const decisions = [
    planOverride(snapshot, timers) ?? planSuccession(snapshot, timers),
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
