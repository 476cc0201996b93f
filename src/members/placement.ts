/**
 * Members spread strictly by host. But a volume can tie a member to a node that the spread then forbids, as when the
 * three that are left of five sit on two nodes. Such a pod would never start, so for that member the spread is a wish.
 */
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { claims, pods } from '../kube/kinds.ts';
import type { Claim, KubeObject, PodSpec } from '../kube/objects.ts';
import type { MemberView } from './snapshot.ts';

export const isTied = (object: KubeObject | undefined): boolean =>
  object?.metadata.annotations?.[ANNOTATION.tied] !== undefined;

export function spreadFor(claim: Claim | undefined, spec: PodSpec): PodSpec['topologySpreadConstraints'] {
  if (!isTied(claim)) return spec.topologySpreadConstraints;
  return spec.topologySpreadConstraints?.map((constraint) => {
    const isDefault = constraint.labelSelector?.matchLabels?.[LABEL.memberSet] !== undefined && !constraint.minDomains;
    return isDefault ? { ...constraint, whenUnsatisfiable: 'ScheduleAnyway' } : constraint;
  });
}

export function planPlacement({ name, pod, claim }: MemberView): Effect[] {
  const why = pod?.status?.conditions?.find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  )?.message;
  const isTorn = why?.includes('topology spread') && /volume.* node affinity/i.test(why);
  if (!pod || !claim?.spec.volumeName || !isTorn || isTied(pod) || pod.metadata.deletionTimestamp) return [];
  if (isTied(claim)) return [{ verb: 'delete', kind: pods, object: pod }];
  const events = [
    normal('SpreadRelaxed', `The volume of ${name} is where the spread forbids it, and it follows its volume.`),
  ];
  return [
    {
      verb: 'patch',
      kind: claims,
      object: claim,
      patch: { metadata: { annotations: { [ANNOTATION.tied]: 'true' } } },
      events,
    },
  ];
}
