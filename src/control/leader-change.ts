/** What two successive statuses of a set tell of its leader, for those who only watch. */
import type { MemberSetStatus } from '../api/member-set.ts';
import type { Change, LeaderRecord } from '../api/record.ts';

/** An `election` is the engine's own, which Baton did not ask for. A planned one follows a restart of the leader. */
export type LeaderChangeKind = 'start' | 'handover' | 'failed_handover' | 'failover' | 'election' | 'planned_election';

export interface LeaderChange {
  kind: LeaderChangeKind;
  from?: string;
  to: string;
  detail?: string;
}

export const KIND_OF_CHANGE: Record<Change['kind'], LeaderChangeKind> = {
  Bootstrap: 'start',
  ColdStart: 'start',
  Handover: 'handover',
  FailedHandover: 'failed_handover',
  Failover: 'failover',
};

export function recordedChange({ leader: to, change }: LeaderRecord): LeaderChange | undefined {
  return to === undefined ? to : { kind: KIND_OF_CHANGE[change.kind], from: change.from, to, detail: change.detail };
}

export function leaderChangeBetween(
  before: MemberSetStatus = {},
  after: MemberSetStatus = {},
): LeaderChange | undefined {
  if (after.record) return after.servedEpoch === before.servedEpoch ? undefined : recordedChange(after.record);
  const [{ leader: from, task } = {}, to] = [before.roster, after.roster?.leader];
  if (to === undefined || to === from) return undefined;
  if (task?.action === 'switchover' && !task.failure) return { kind: 'handover', from, to, detail: task.detail };
  const wasStopped = before.conditions?.some(
    ({ type, reason }) => type === 'Ready' && ['Stopped', 'Starting'].includes(reason),
  );
  if (from === undefined || wasStopped) return { kind: 'start', to };
  const isPlanned = before.replacing?.some(({ member }) => member === from) ?? false;
  return { kind: isPlanned ? 'planned_election' : 'election', from, to };
}
