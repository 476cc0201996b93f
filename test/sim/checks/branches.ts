import { memberSets } from '../../../src/api/member-set.ts';
import { LABEL } from '../../../src/api/names.ts';
import { pods } from '../../../src/kube/kinds.ts';
import { completeTheCount } from '../../../src/members/leadership/facts.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import { EPISODES } from '../episodes/episodes.ts';
import type { World } from '../world/world.ts';

const CAUSES = [
  'EngineCrashed',
  'LeaderLost',
  'LeaderLostData',
  'LeaderUnresponsive',
  'LeaderIsolated',
  'PositionChanged',
  'Requested',
  'Forced',
];
const MOTIVES = ['Rollout', 'PodDeleted', 'ScaleIn', 'NodeDrain', 'ClaimDeleted', 'Requested', 'RequestedByName'];
const WAITS = [
  'FailoverUnsafe',
  'FailoverIsManual',
  'FailoverBackOff',
  'WaitingForSeals',
  'Fencing',
  'NoQuorum',
  'DiskFull',
  'NoCandidate',
  'HandoverFailed',
  'RolloutBlocked',
  'ParametersRejected',
];

/** The rare branches that a long run has to reach. They are recognised from outside: the product has no marks. */
export const BRANCHES = [
  ...CAUSES.map((cause) => `Failover: ${cause}`),
  ...MOTIVES.map((cause) => `Handover: ${cause}`),
  ...WAITS.map((reason) => `waits: ${reason}`),
  'ColdStart: ColdStart',
  'ColdStart: Halt',
  'handover times out',
  'promotion times out',
  'choice under several rules',
  'choice by the last leader alone',
  'choice that may lose writes',
  'rule degrades to one copy',
  'volume is replaced',
  'stays down after a lost disk',
  'record written without the Lease',
  'pod returns on the proven revision',
  'operator steps aside',
  'agent refuses an order',
  'deposed leader resumes',
  'drain is refused',
  ...EPISODES.map(({ name }) => `Episode: ${name}`),
  'rewind',
  'rebuild',
  'follower is left behind',
];

/** Follows the record and status, for the timeline, the marks, and whoever wants to strike in mid-change. */
export function watchBranches(world: World, onRecord: (isNewLeader: boolean) => void): void {
  const { stage } = world;
  let lastLeader;
  stage.api.onWrite(({ kind, before, after, actor }) => {
    if (kind === pods && !before && world.set && after.metadata.labels[LABEL.revision] !== revisionOf(world.set.spec)) {
      stage.mark('pod returns on the proven revision');
    }
    if (kind !== memberSets || !after?.status) return;
    for (const [index, { type, status, reason, message }] of (after.status.conditions ?? []).entries()) {
      const earlier = before.status?.conditions?.[index];
      if (reason !== earlier?.reason && type !== 'Ready' && WAITS.includes(reason)) stage.mark(`waits: ${reason}`);
      if (message !== earlier?.message && type !== 'Degraded')
        stage.note('status', `${type}=${status} ${reason}: ${message}`);
    }
    const [old, record] = [before.status?.record, after.status.record];
    if (!record || record.serial === old?.serial) return;
    if (actor !== world.activeOperator?.name) stage.mark('record written without the Lease');
    markRecord(world, old, record);
    onRecord(record.leader !== undefined && lastLeader !== undefined && record.leader !== lastLeader);
    lastLeader = record.leader ?? lastLeader;
  });
}

function markRecord(world: World, old, record): void {
  const { stage } = world;
  const { epoch, serial, leader, members, copies, earlier, change } = record;
  if (stage.timeline) {
    const rule = [record, ...earlier].map(
      (each) => `${each.copies} of ${each.members.map((name) => name.at(-1)).join('')}`,
    );
    stage.note(
      'record',
      `${epoch}.${serial} ${leader ?? 'no leader'}, ${rule.join(' and ')}, ${change.kind}: ${change.cause}`,
    );
  }
  if (epoch !== old?.epoch)
    stage.mark(change.kind === 'FailedHandover' ? 'promotion times out' : `${change.kind}: ${change.cause}`);
  if (!old) return;
  if (copies === 1 && old.copies > 1 && members.length < world.intent.postgres.replicas)
    stage.mark('rule degrades to one copy');
  if (members.some((name) => old.volumes[name] && old.volumes[name] !== record.volumes[name]))
    stage.mark('volume is replaced');
  if (!leader || old.leader) return;
  if (change.kind !== old.change.kind) stage.mark('handover times out');
  if (earlier.length > 0) stage.mark('choice under several rules');
  const sealed = world.containers.filter(({ member }) => member?.feed.current.seal).map(({ engine }) => engine.name);
  if (change.kind !== 'Bootstrap' && !completeTheCount(record, sealed)) stage.mark('choice by the last leader alone');
  const isForced = world.operations.isForced(epoch);
  if (isForced && change.cause === 'Forced') stage.mark('Operation forces a leader');
  if (isForced) world.fewestCopies = Math.min(world.fewestCopies, copies);
  if (change.lossy) {
    stage.mark('choice that may lose writes');
    world.durability.allowLossIn(epoch);
  }
}
