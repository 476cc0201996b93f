/**
 * Keeps the record's members and copies in step with the spec, and with who can acknowledge.
 *
 * A new rule does not replace the old one: a count must satisfy both until the leader confirms that the new rule
 * is in force and that its members hold every earlier write. So any change is safe at any moment, and in one step.
 */
import type { Rule } from '../../api/record.ts';
import { isSameJson } from '../../base/json.ts';
import type { Timers } from '../../control/timers.ts';
import { formsQuorum, majorityOf } from '../../protocol/quorum.ts';
import { isBeingReplaced, isHealthy, isLeaving, namesOf } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import { awaitsSuccessor } from '../succession.ts';
import type { Decision, Recorded } from './decision.ts';
import { amended } from './decision.ts';
import type { ServingLeader } from './facts.ts';
import { canDegrade, collectsCopies } from './facts.ts';
import { couldServeInstead } from './suspicion.ts';

export function ruleOver({ policy }: Recorded, members: MemberView[]): Rule {
  return { members: namesOf(members), copies: policy.durability === 'Async' ? 1 : majorityOf(members.length) };
}

function wantedRule(snapshot: Recorded, leader: ServingLeader, timers: Timers): Rule {
  const { record, policy } = snapshot;
  const isAttached = (member: MemberView): boolean =>
    member === leader || leader.observation.followers.includes(member.name);
  const isGoing = (member: MemberView): boolean => isLeaving(member) || isBeingReplaced(snapshot, member);
  // Members join one confirmed rule at a time, unless that rule cannot be confirmed without them.
  const mayGrow = record.earlier.length === 0 || !collectsCopies(record, leader);
  const joins = (member: MemberView): boolean => mayGrow && isHealthy(snapshot, member) && !isGoing(member);
  const isRecorded = ({ name }: MemberView): boolean => record.members.includes(name);
  const belongs = (member: MemberView): boolean => member.isWanted && (isRecorded(member) || joins(member));
  // Nobody goes while the leader is about to, or while that would leave fewer copies than the spec asks for.
  const copiesOwed = Math.min(record.copies, majorityOf(policy.wanted.length));
  const mayShrink = !isLeaving(leader) && majorityOf(snapshot.members.filter(belongs).length) >= copiesOwed;
  const lingers = (member: MemberView): boolean =>
    isRecorded(member) && (!mayShrink || (isHealthy(snapshot, member) && awaitsSuccessor(snapshot, timers)));
  const members = snapshot.members.filter((member) => member === leader || belongs(member) || lingers(member));
  const whole = ruleOver(snapshot, members);
  const staying = members.filter((member) => member === leader || (isAttached(member) && !isGoing(member)));
  if (formsQuorum(whole, namesOf(staying))) return whole;

  // A failover keeps the copies, so it comes before writing with fewer.
  if (canDegrade(policy, members.length) && !(policy.failsOver && couldServeInstead(snapshot))) {
    const isPlanned = members.every((member) => isAttached(member) || isGoing(member));
    if (isPlanned || timers.hasLasted(`degrade/${record.epoch}`, policy.detectionMs))
      return ruleOver(snapshot, staying);
  }
  // Members that are being removed stay for as long as the rest could not acknowledge without them.
  const present = snapshot.members.filter(isRecorded);
  return ruleOver(snapshot, present);
}

export function planRule(snapshot: Recorded, leader: ServingLeader, timers: Timers): Decision | undefined {
  const { record } = snapshot;
  if (record.earlier.length > 0 && leader.observation.confirmedSerial === record.serial)
    return amended(record, { earlier: [] });
  const wanted = wantedRule(snapshot, leader, timers);
  const isWanted = ({ members, copies }: Rule): boolean =>
    copies === wanted.copies && isSameJson(members.toSorted(), wanted.members.toSorted());
  if (isWanted(record)) return undefined;
  const earlier = [...record.earlier, { members: record.members, copies: record.copies }];
  return amended(record, { ...wanted, earlier: earlier.filter((rule) => !isWanted(rule)) });
}
