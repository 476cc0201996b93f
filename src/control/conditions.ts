import type { Condition } from '../api/schema.ts';
import type { KubeObject } from '../kube/objects.ts';

export const MAX_MESSAGE_LENGTH = 2048;

/** Why Baton is not done. The message must not change from pass to pass, or it would be written each time. */
export interface Wait {
  reason: string;
  message: string;
}

export type ConditionType = 'Available' | 'Ready' | 'UpToDate' | 'Degraded';

/** What is wrong under each condition. Nothing means that all is well. */
export type Faults = Record<ConditionType, Wait | undefined>;

const ALL_WELL: Record<ConditionType, Wait> = {
  Available: { reason: 'Serving', message: 'It serves its clients.' },
  Ready: { reason: 'Ready', message: 'Every member serves and replicates.' },
  UpToDate: { reason: 'UpToDate', message: 'Every member runs the spec.' },
  Degraded: { reason: 'Healthy', message: 'No member is down unplanned.' },
};

/** The reasons of `UpToDate` under which the engine has refused a part of the spec, and all the rest is in force. */
export const REJECTIONS = ['ParametersRejected', 'ContentsRejected'];

/** The reasons of `UpToDate` that wait for a person. */
export const STUCK = [
  'InvalidSpec',
  'Blocked',
  'RolloutBlocked',
  ...REJECTIONS,
  'Vetoed',
  'VolumeGrowthFailed',
  'RecoveryFailed',
  'AdoptionRefused',
  'VersionRefused',
];

/** The reasons of `Available` that no first start and no planned step passes through. */
export const NEVER_PLANNED = ['MixedDatasets', 'NewerFormat', 'DataLost', 'LeaderDisputed'];
/** In these phases it is no fault of an object that it does not serve. */
export const NOT_MEANT_TO_SERVE = ['Creating', 'Stopping', 'Stopped', 'Deleting'];
/** Under these the fault is Ceph's to mend, and to page for. */
export const CEPH_WAITS = ['CephNotReady', 'CephUpgrading'];

export const VOLUMES_ABOVE_SPEC = 'VolumesAboveSpec';

export const VERSION_CHANGE_IS_OUTAGE = 'VersionChangeIsOutage';

export const DISK_PRESSURE = 'DiskPressure';
export const DRAIN_BLOCKED = 'DrainBlocked';
export const DATA_AT_RISK = 'DataAtRisk';
export const NODE_SHARED = 'NodeShared';
export const BACKUPS_AT_RISK = 'BackupsAtRisk';
export const REPLICATING = 'Replicating';
/** Those of the remarks that should not wait until somebody reads the conditions. */
export const ALARMS = [DISK_PRESSURE, DRAIN_BLOCKED, DATA_AT_RISK, NODE_SHARED, BACKUPS_AT_RISK, REPLICATING];
/** The conditions that appear only while they are true. */
const REMARKS = [VOLUMES_ABOVE_SPEC, VERSION_CHANGE_IS_OUTAGE, ...ALARMS];
/** The reasons of `UpToDate` under which work is put off, as the spec asks. */
export const PUT_OFF = ['Paused', 'OutsideWindow'];

export const remarksIn = (status: { conditions?: Condition[] } | undefined): Condition[] =>
  status?.conditions?.filter(({ type }) => REMARKS.includes(type)) ?? [];

type Conditioned = KubeObject & { status?: { conditions?: Condition[] } };

const statusOf = (type: ConditionType, isWrong: boolean): Condition['status'] =>
  isWrong === (type === 'Degraded') ? 'True' : 'False';

export const timeOf = (date: Date): string => date.toISOString().replace(/\.\d+Z$/, 'Z');

export function conditionOf(
  object: Conditioned,
  { type, status, reason, message }: Pick<Condition, 'type' | 'status' | 'reason' | 'message'>,
  date: Date,
): Condition {
  const previous = object.status?.conditions?.find((condition) => condition.type === type);
  return {
    type,
    status,
    reason,
    message: message.slice(0, MAX_MESSAGE_LENGTH),
    observedGeneration: object.metadata.generation ?? 0,
    lastTransitionTime: previous?.status === status ? previous.lastTransitionTime : timeOf(date),
  };
}

/** `wording` says in other words that all is well. */
export function conditionsOf(
  object: Conditioned,
  findings: Faults,
  date: Date,
  wording?: Partial<Faults>,
): Condition[] {
  const own = (Object.keys(ALL_WELL) as ConditionType[]).map((type) => {
    const status = statusOf(type, findings[type] !== undefined);
    return conditionOf(object, { type, status, ...(findings[type] ?? wording?.[type] ?? ALL_WELL[type]) }, date);
  });
  const work = findings.UpToDate;
  if (!work || PUT_OFF.includes(work.reason)) return own;
  return [...own, progressCondition(object, STUCK.includes(work.reason), work, date)];
}

/** Flux reads these two, which are there only while they are true. */
export function progressCondition(
  object: Conditioned,
  isStalled: boolean,
  { reason, message }: Wait,
  date: Date,
): Condition {
  return conditionOf(object, { type: isStalled ? 'Stalled' : 'Reconciling', status: 'True', reason, message }, date);
}

/** Of several sets' waits, one that is not only for another of them. */
export const foremost = (waits: Wait[]): Wait | undefined =>
  waits.find(({ reason }) => reason !== 'WaitingForParent' && reason !== 'WaitingForDependents') ?? waits[0];

/** What an object's status says is wrong under one condition. */
export function faultOf(object: Conditioned, type: ConditionType): Wait | undefined {
  const condition = object.status?.conditions?.find((candidate) => candidate.type === type);
  return condition?.status === statusOf(type, true)
    ? { reason: condition.reason, message: condition.message }
    : undefined;
}
