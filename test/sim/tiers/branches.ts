import type { Stage } from '../world/stage.ts';

const WAITS = [
  'Draining',
  'Vetoed',
  'WaitingForParent',
  'WaitingForDependents',
  'RolloutBlocked',
  'Paused',
  'ParametersRejected',
];

export const TIER_BRANCHES = [
  ...WAITS.map((reason) => `waits: ${reason}`),
  'surge',
  'three revisions are alive',
  'two keepers',
  'history is pruned',
  'drain is undone',
  'drain is overdue',
  'drain gets other recipients',
  'drain outlasts an operator',
  'deleted pod is drained',
  'spent member is replaced',
  'core is drained for good',
  'pod returns on an earlier revision',
  'sessions go to the other tier',
  'sessions are lost at the deadline',
  'sessions are lost at the deadline of a silent member',
  'single core is warned of',
].map((branch) => `Tiers, ${branch}`);

const describe = ({ member, recipients, isOverdue, drainingSince }) =>
  `${member}${drainingSince ? ` to ${recipients.join('+') || 'nobody'}` : ''}${isOverdue ? ' overdue' : ''}`;

/** Follows a set's status, for the timeline and the marks. */
export function markStatus(stage: Stage, name: string, before, after): void {
  const mark = (branch: string, isReached: unknown) => isReached && stage.mark(`Tiers, ${branch}`);
  const rises = (holds: (status) => unknown) => holds(after) && !holds(before);
  for (const [index, { type, status, reason, message }] of (after.conditions ?? []).entries()) {
    const earlier = before.conditions?.[index];
    mark(`waits: ${reason}`, reason !== earlier?.reason && WAITS.includes(reason));
    mark('single core is warned of', type === 'VersionChangeIsOutage' && !earlier);
    if (message !== earlier?.message && type !== 'Degraded')
      stage.note(name, `${type}=${status} ${reason}: ${message}`);
  }
  mark(
    'three revisions are alive',
    rises(({ revisions }) => revisions?.filter(({ replicas }) => replicas).length > 2),
  );
  mark(
    'two keepers',
    rises(({ keepers }) => keepers?.length > 1),
  );
  mark('history is pruned', after.revisions?.length < before.revisions?.length);
  for (const { podUid, isOverdue, isForGood, recipients, drainingSince } of after.departures ?? []) {
    const earlier = before.departures?.find((one) => one.podUid === podUid);
    mark('drain is overdue', isOverdue && !earlier?.isOverdue);
    mark('drain gets other recipients', earlier && earlier.recipients.join() !== recipients.join());
    mark('core is drained for good', after.roster && isForGood && drainingSince && !earlier?.drainingSince);
  }
  if (!stage.timeline) return;
  const summaryOf = ({ pool, departures, keepers }) =>
    [
      pool && `lists ${pool.members.join(' ')}`,
      `clears ${departures?.map(describe).join(', ') || 'nobody'}`,
      ...(keepers ?? []).map(({ member, version }) => `keeps ${member} for ${version}`),
    ].filter(Boolean);
  if (summaryOf(before).join() !== summaryOf(after).join()) stage.note(name, summaryOf(after).join('; '));
}
