/** These are hashed into revisions: any change to what they give restarts every member there is. */
import { LABEL } from '../api/names.ts';
import type { PodSpec } from '../kube/objects.ts';

export const spreadOf = (set: string): { maxSkew: number; labelSelector: object } => ({
  maxSkew: 1,
  labelSelector: { matchLabels: { [LABEL.memberSet]: set } },
});

/** Members that surge are spread among their own revision, since the others are about to go. */
export function defaultSpread(set: string, surges = false): PodSpec['topologySpreadConstraints'] {
  const over = { ...spreadOf(set), ...(surges && { matchLabelKeys: [LABEL.revision] }) };
  return [
    { ...over, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule', nodeTaintsPolicy: 'Honor' },
    { ...over, topologyKey: 'topology.kubernetes.io/zone', whenUnsatisfiable: 'ScheduleAnyway' },
  ];
}

export const restrictedTo = (user: number): PodSpec['securityContext'] => ({
  runAsNonRoot: true,
  runAsUser: user,
  runAsGroup: user,
  fsGroup: user,
  fsGroupChangePolicy: 'OnRootMismatch',
  seccompProfile: { type: 'RuntimeDefault' },
});
