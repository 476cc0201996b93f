import { LABEL, serviceLabel } from '../api/names.ts';
import type { Effect } from '../control/effects.ts';
import { givenMetadata, metadataPatch } from '../control/metadata.ts';
import { pods } from '../kube/kinds.ts';
import { isPodReady, roleNamed } from './facts.ts';
import { ownedMetadata } from './labels.ts';
import { roleLabels } from './services.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A member that shows no role keeps its last for as long as its pod is Ready, except that only one ever leads. */
export function roleOf(snapshot: Snapshot, member: MemberView): string | undefined {
  const { regime } = snapshot;
  const seen = regime.roleOf(snapshot, member);
  if (seen !== undefined || !isPodReady(member.pod)) return seen;
  const last = roleNamed(snapshot, member.pod?.metadata.labels?.[LABEL.role]);
  return last?.leader && member.name !== regime.lastLeader(snapshot) ? undefined : last?.name;
}

/** Labels are output only. They move after the leader's Service, whose rerouting they would delay. */
export function planPodMetadata(snapshot: Snapshot): Effect[] {
  const { set, regime } = snapshot;
  const leader = regime.lastLeader(snapshot);
  const routed = snapshot.serviceNamed(set.metadata.name)?.spec.selector?.[LABEL.member];
  if (leader !== undefined && routed !== undefined && routed !== leader) return [];
  const given = givenMetadata(set.spec.template.metadata);
  const common = { ...given.labels, ...ownedMetadata(set, '').labels };
  return snapshot.members.flatMap((member): Effect[] => {
    const { pod } = member;
    if (!pod) return [];
    const labels = { ...common, [LABEL.member]: member.name, ...roleLabels(snapshot, roleOf(snapshot, member)) };
    const byRole = Object.keys(pod.metadata.labels ?? {}).filter((key) => key.startsWith(serviceLabel('')));
    const metadata = metadataPatch(pod.metadata, { ...given, labels }, [LABEL.role, ...byRole]);
    return metadata ? [{ verb: 'patch', kind: pods, object: pod, patch: { metadata } }] : [];
  });
}
