/**
 * A failover that was asked for. It takes the same path as any other. With acceptDataLoss it skips the count, and the
 * members that have sealed become the rule, which grows again as the others return.
 */
import type { Change, LeaderRecord } from '../../api/record.ts';
import { followsSource } from '../../api/record.ts';
import type { FailoverRequest } from '../../api/work.ts';
import { listOf } from '../../base/wording.ts';
import type { Timers } from '../../control/timers.ts';
import { compareSeals } from '../../protocol/lineage.ts';
import { isAsynchronous } from '../../protocol/quorum.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { namesOf } from '../facts.ts';
import type { FailoverOutlook } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { bumped, waiting } from './decision.ts';
import { unavailability } from './diagnosis.ts';
import { best, elect, LEASE_ENDS_MS, sealedAmong } from './election.ts';
import { bindingRules, completeTheCount, isCounted, recordedView, servingLeader } from './facts.ts';
import { ruleOver } from './rule.ts';

/** A member that answers may hold more than the others, and gets this long to find the end of its log. */
const SEALS_MS = 30_000;

const lastLeaderOf = (record: LeaderRecord): string => record.leader ?? record.change.from;

const withData = (snapshot: Snapshot): MemberView[] =>
  snapshot.members.filter((member) => recordedView(snapshot, member)?.data === 'intact');

function riskOf(snapshot: Recorded, survivors: MemberView[], candidate: string | undefined): string | undefined {
  const { record } = snapshot;
  const last = lastLeaderOf(record);
  const names = namesOf(survivors);
  const keepers = listOf(candidate === undefined ? names : [candidate], 'or');
  if (followsSource(record))
    return `Every write of the source that has not reached ${keepers} is lost. If the source still runs, it may go on taking writes, which are lost too.`;
  const isSure = completeTheCount(
    record,
    names.filter((name) => name !== last),
  );
  if (isSure && !bindingRules(record).some(isAsynchronous)) return undefined;
  const { copies } = ruleOver(snapshot, survivors);
  const fewer = `Until the others return, a write is acknowledged with ${copies === 1 ? 'one copy' : `${copies} copies`}.`;
  if (names.includes(last) && (candidate ?? last) === last) return `${last} holds every write so far. ${fewer}`;
  const lost = `Every acknowledged write that has not reached ${keepers} is lost, even if ${last} returns.`;
  if (isSure) return lost;
  return `${lost} If ${last} still runs, it may go on acknowledging writes, which are lost too. ${fewer}`;
}

export function failoverOutlook(snapshot: Snapshot, candidate: string | undefined): FailoverOutlook {
  const { record } = snapshot;
  if (!record) return { refusal: 'No leader has been chosen yet, so there is none to replace.' };
  const failed = servingLeader(snapshot) ? undefined : record.leader;
  const survivors = withData(snapshot).filter(({ name }) => name !== failed);
  if (survivors.length === 0) {
    const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
    return { refusal: `No other member answers with its data intact. ${diagnoseAll(snapshot, wanted)}` };
  }
  return { candidates: namesOf(survivors), risk: riskOf(snapshot as Recorded, survivors, candidate) };
}

function planBump(snapshot: Recorded, { candidate, acceptDataLoss }: FailoverRequest): Decision | undefined {
  const outlook = failoverOutlook(snapshot, candidate);
  if ('refusal' in outlook || !unavailability(snapshot, undefined)) return undefined;
  if (!acceptDataLoss && outlook.risk !== undefined) return undefined;
  const from = lastLeaderOf(snapshot.record);
  const cause = acceptDataLoss ? 'Forced' : 'Requested';
  return bumped(snapshot, {
    kind: 'Failover',
    cause,
    detail: 'an Operation asked for it',
    from,
    to: candidate,
    ...(followsSource(snapshot.record) && { lossy: true }),
    streak: 1,
  });
}

function planForcedChoice(snapshot: Recorded, { candidate }: FailoverRequest, timers: Timers): Decision | undefined {
  const { record, members } = snapshot;
  const sealed = sealedAmong(snapshot, members);
  const isUnsealed = ({ name }: MemberView): boolean => !namesOf(sealed).includes(name);
  const missing = members.filter((member) => isUnsealed(member) && isCounted(record, member.name));
  const isLeaseOver = timers.hasLasted(`forced-lease/${record.epoch}`, LEASE_ENDS_MS) || missing.length === 0;
  const sealing = withData(snapshot).filter(isUnsealed);
  const areSealsIn = timers.hasLasted(`forced-seals/${record.epoch}`, SEALS_MS) || sealing.length === 0;
  const furthest = sealed.length > 0 ? best(snapshot, sealed, record.change) : undefined;
  const chosen = candidate === undefined ? furthest : sealed.find(({ name }) => name === candidate);
  // A candidate that is lost must not hold off an election that needs no force.
  if (!chosen && candidate !== undefined && isLeaseOver && areSealsIn) return undefined;
  if (!chosen || !furthest || !isLeaseOver || !areSealsIn) {
    const awaited = diagnoseAll(snapshot, [...new Set([...sealing, ...missing])]);
    return waiting('ChoosingLeader', `A leader is being chosen from the members that answer. ${awaited}`);
  }
  const hasLast = sealed.some(({ name, seal }) => name === record.change.from && !seal.isFloor);
  const isCountIn = completeTheCount(record, namesOf(sealed)) && !bindingRules(record).some(isAsynchronous);
  const isWhole = (hasLast || isCountIn) && compareSeals(chosen.seal, furthest.seal) >= 0;
  const change: Change = { ...record.change, ...(!isWhole && { lossy: true }) };
  const earlier = [...record.earlier, { members: record.members, copies: record.copies }];
  return elect({ ...snapshot, record: { ...record, ...ruleOver(snapshot, sealed), earlier } }, chosen, change);
}

export function planOverride(snapshot: Recorded, timers: Timers): Decision | undefined {
  const { record, requests } = snapshot;
  const asked = requests.flatMap(({ failover }) => failover ?? []);
  const bump = asked
    .filter(({ epoch }) => epoch === record.epoch)
    .map((request) => planBump(snapshot, request))
    .find(Boolean);
  if (bump || record.leader !== undefined || record.change.kind !== 'Failover') return bump;
  const forced = asked.find(({ epoch, acceptDataLoss }) => acceptDataLoss && epoch + 1 === record.epoch);
  return forced && planForcedChoice(snapshot, forced, timers);
}
