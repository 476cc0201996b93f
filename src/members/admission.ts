/** A policy that refuses new pods would turn a restart into an outage. So the new pod is tried before the old one goes. */
import type { Effect } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import { usableClaims } from './claims.ts';
import { isHalting, isHealthy, memberNamed } from './facts.ts';
import type { Installation } from './installation.ts';
import { renderPod } from './pod.ts';
import { inputsFor } from './replacement.ts';
import type { Snapshot } from './snapshot.ts';

/** A stateless set makes its new pods first, and a halt has stopped the writes already. */
function successorOf(
  snapshot: Snapshot,
  { verb, kind, object }: Effect,
  installation: Installation,
): Effect | undefined {
  const { set, policy } = snapshot;
  const member =
    kind === pods && (verb === 'evict' || verb === 'delete') ? memberNamed(snapshot, object.metadata.name) : undefined;
  if (!member?.isWanted || policy.traits.isStateless || isHalting(snapshot) || !isHealthy(snapshot, member))
    return undefined;
  const claims = usableClaims(set, member) ?? member.claims;
  const pod = renderPod({ set, member: member.name, claims, inputs: inputsFor(snapshot, member), installation });
  return { verb: 'rehearse', kind: pods, object: pod };
}

/** `admitted` names the pods whose successors have been tried. Those that are still to go are given back. */
export function rehearsingFirst(
  snapshot: Snapshot,
  planned: Effect[],
  { installation, admitted }: { installation: Installation; admitted: string[] },
): { effects: Effect[]; admitted: string[] } {
  const isAdmitted = ({ kind, object }: Effect): boolean => kind === pods && admitted.includes(object.metadata.name);
  return {
    effects: planned.map((effect) =>
      isAdmitted(effect) ? effect : (successorOf(snapshot, effect, installation) ?? effect),
    ),
    admitted: planned.filter(isAdmitted).map(({ object }) => object.metadata.name),
  };
}
