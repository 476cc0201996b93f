import type { Effect } from '../../control/effects.ts';
import { pods } from '../../kube/kinds.ts';
import { lagsBehind } from '../facts.ts';
import type { Installation } from '../installation.ts';
import { renderPod } from '../pod.ts';
import type { Snapshot } from '../snapshot.ts';

/**
 * A policy that refuses the new pods would turn a rollout into an outage, so one is tried before any old one goes.
 * A stateless set makes its new pods first anyway.
 */
export function rehearsalOf(snapshot: Snapshot, installation: Installation): Effect | undefined {
  const { set, policy, members } = snapshot;
  const member = members.find((one) => one.isWanted && lagsBehind(snapshot, one));
  if (!member || policy.traits.isStateless) return undefined;
  const pod = renderPod({ set, member: member.name, claims: member.claims, inputs: set.spec, installation });
  return { verb: 'rehearse', kind: pods, object: pod };
}
