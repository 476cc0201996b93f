import { LABEL } from '../api/names.ts';
import type { Effect } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import { currentView, servingLeader } from './facts.ts';
import { ROLE } from './labels.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A member keeps its last role while it cannot be heard, except that only the record's leader is ever `leader`. */
export function roleOf(snapshot: Snapshot, member: MemberView): string | undefined {
  if (member === servingLeader(snapshot)) return ROLE.leader;
  if (currentView(snapshot, member)?.state === 'follower') return ROLE.follower;
  const last = member.pod?.metadata.labels?.[LABEL.role];
  return last === ROLE.leader && member.name !== snapshot.record?.leader ? undefined : last;
}

/** Labels are output only. They move after the leader's Service, whose rerouting they would delay. */
export function planRoleLabels(snapshot: Snapshot): Effect[] {
  const { record, services } = snapshot;
  const routed = services.leader?.spec.selector?.[LABEL.member];
  if (record?.leader !== undefined && routed !== undefined && routed !== record.leader) return [];
  return snapshot.members.flatMap((member): Effect[] => {
    const { pod } = member;
    const role = roleOf(snapshot, member);
    if (!pod || pod.metadata.labels?.[LABEL.role] === role) return [];
    return [
      { verb: 'patch', kind: pods, object: pod, patch: { metadata: { labels: { [LABEL.role]: role ?? null } } } },
    ];
  });
}
