/** Events are derived from the change of status that they report, so each is raised once, by whoever wrote that status. */
import { traitsOf } from '../api/drivers.ts';
import type { MemberSetStatus } from '../api/member-set.ts';
import type { LeaderRecord } from '../api/record.ts';
import { isHalted } from '../api/record.ts';
import { faultOf, NEVER_PLANNED, remarksIn, STUCK } from '../control/conditions.ts';
import { normal, warning } from '../control/effects.ts';
import type { Occurrence } from '../kube/events.ts';
import { describeDifference } from './revision.ts';
import type { Snapshot } from './snapshot.ts';

const OUTAGES = [
  'FailoverUnsafe',
  'FailoverIsManual',
  'FailoverBackOff',
  'WaitingForSeals',
  'DiskFull',
  ...NEVER_PLANNED,
];
/** Every new set, and every new leader, has these for a moment. */
const PASSING_OUTAGES = ['NoQuorum', 'NoLeader', 'NoMemberServes'];

function leaderNews({ leader, epoch, change }: LeaderRecord): Occurrence {
  const instead = leader === change.from ? '' : ` in place of ${change.from}`;
  const message = `${leader} leads epoch ${epoch}${instead}: ${change.detail}${change.kind === 'Failover' ? ` (${change.cause})` : ''}.`;
  const loss = change.lossy ? ` Writes that ${change.from} had not yet replicated are lost.` : '';
  if (change.kind === 'Failover' || change.lossy) return warning('Failover', message + loss);
  if (change.kind === 'FailedHandover') return warning('HandoverFailed', message);
  return normal(change.kind === 'Handover' ? 'Switchover' : 'LeaderElected', message);
}

/** An Operation's restarts leave the revision alone, and it reports its own end. */
function isRolling({ replacing, members, currentRevision, updateRevision }: MemberSetStatus): boolean {
  const isOutdated = members?.some(({ revision }) => revision !== undefined && revision !== updateRevision);
  return (replacing !== undefined && currentRevision !== updateRevision) || isOutdated === true;
}

function rolloutNews({ set, hold, policy }: Snapshot, before: MemberSetStatus, after: MemberSetStatus): Occurrence[] {
  const news: Occurrence[] = [];
  const { updateRevision, replacing } = after;
  const isNew = before.updateRevision !== undefined && before.updateRevision !== updateRevision;
  const isReleased = after.hasTurn && !before.hasTurn;
  if ((isNew || isReleased) && isRolling(after) && !hold && !policy.isPaused) {
    const cause = before.proven ? describeDifference(before.proven.inputs, set.spec) : 'the spec changed';
    news.push(normal('RolloutStarted', `Rolling out revision ${updateRevision}: ${cause}.`));
  }
  for (const { member, podUid } of replacing ?? []) {
    if (before.replacing?.some((earlier) => earlier.podUid === podUid)) continue;
    const isUnhanded = member === after.leader && !traitsOf(set.spec).actions.includes('switchover');
    const why = isUnhanded ? ' It leads, and has no way to hand over, so it goes last.' : '';
    news.push(normal('RestartingMember', `Restarting ${member}.${why}`));
  }
  if (isRolling(before) && !isRolling(after) && after.replicas !== 0) {
    news.push(normal('RolloutFinished', `Every member runs revision ${updateRevision}.`));
  }
  return news;
}

export function newsOf(snapshot: Snapshot, after: MemberSetStatus): Occurrence[] {
  const { set } = snapshot;
  const before = set.status ?? {};
  const fresh = (type: 'Available' | 'UpToDate' | 'Degraded', reasons: string[]): Occurrence[] => {
    const fault = faultOf({ ...set, status: after }, type);
    const isNew = fault && reasons.includes(fault.reason) && faultOf(set, type)?.reason !== fault.reason;
    return isNew ? [warning(fault.reason, fault.message)] : [];
  };
  const leaders = after.record && after.servedEpoch !== before.servedEpoch ? [leaderNews(after.record)] : [];
  const isDegraded = faultOf({ ...set, status: after }, 'Degraded') !== undefined;
  const outages = isDegraded && leaders.length === 0 ? [...OUTAGES, ...PASSING_OUTAGES] : OUTAGES;
  const wasAskedFor = isHalted(after.record) && !isDegraded;
  const failures = [...fresh('Available', wasAskedFor ? [] : outages), ...fresh('UpToDate', STUCK)];
  const isExplained = [...leaders, ...failures].some(({ type }) => type === 'Warning');
  const hasRecovered = faultOf(set, 'Degraded') && !isDegraded;
  const remarks = remarksIn(after).filter(
    ({ reason }) => !remarksIn(before).some((earlier) => earlier.reason === reason),
  );
  return [
    ...leaders,
    ...rolloutNews(snapshot, before, after),
    ...failures,
    ...remarks.map(({ reason, message }) => warning(reason, message)),
    ...(isExplained ? [] : fresh('Degraded', ['MembersDown', 'WritingAlone'])),
    ...(hasRecovered ? [normal('Recovered', 'No member is down unplanned any more.')] : []),
  ];
}
