/** Claims and a pod for every member that is needed, and for no other. */
import type { Effect } from '../control/effects.ts';
import { create, normal } from '../control/effects.ts';
import { pods } from '../kube/kinds.ts';
import { awaitsItsClaims } from './adoption.ts';
import { deleteClaims, markRetired, planClaims, usableClaims } from './claims.ts';
import { hasPodEnded, isHealthy, isNeeded, isRetired } from './facts.ts';
import { planPlacement } from './placement.ts';
import type { Installation } from './installation.ts';
import { renderPod } from './pod.ts';
import { removePods } from './pod-removal.ts';
import { planRebuild } from './rebuild.ts';
import { inputsFor } from './replacement.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

interface Provisions {
  installation: Installation;
  /** What `autoGrow` asks of each first claim. */
  grownSize: string | undefined;
}

export function hasSecrets({ set, keyring, credentials }: Snapshot): boolean {
  return Boolean(keyring && (!set.spec.credentials || credentials || set.status?.hasBeenReady));
}

/** The first claim and the pod are what shows the need, so they go last. */
function planNewVolume(member: MemberView): Effect[] {
  const { name, claim, claims } = member;
  const others = deleteClaims(claims.filter((other) => other !== claim));
  if (others.length > 0) return others;
  const events = [
    normal(
      'RejoiningEmpty',
      `The old claims of ${name} are deleted: it has left the group, and can join again only empty.`,
    ),
  ];
  const first = deleteClaims(claims).map((effect) => ({ ...effect, events }));
  return first.length > 0 ? first : removePods('delete', [member]);
}

function planPresent(snapshot: Snapshot, member: MemberView, { installation, grownSize }: Provisions): Effect[] {
  const { set, policy, regime } = snapshot;
  const { name, pod } = member;
  if (awaitsItsClaims(snapshot, member)) return [];
  const rebuild = planRebuild(snapshot, member);
  if (rebuild) return rebuild;
  if (regime.needsNewVolume(snapshot, member)) return planNewVolume(member);
  // The kubelet never restarts a pod that it has given up on, after a node shutdown or under pressure.
  if (hasPodEnded(pod)) return removePods('delete', [member]);
  const placement = planPlacement(member);
  if (placement.length > 0) return placement;
  const claims = usableClaims(set, member);
  if (pod || member.strayPod || !claims || !hasSecrets(snapshot) || policy.isStopped)
    return planClaims(set, member, grownSize);
  return [create(pods, renderPod({ set, member: name, claims, inputs: inputsFor(snapshot, member), installation }))];
}

function planAbsent(snapshot: Snapshot, member: MemberView): Effect[] {
  const { set, members } = snapshot;
  const deletes = set.spec.retention?.whenScaled === 'Delete';
  const unmarked = member.claims.filter((claim) => !isRetired(claim));
  if (unmarked.length > 0) {
    const fate = deletes ? 'will be deleted' : 'are kept, and marked as retired';
    const events = [normal('MemberRemoved', `${member.name} has left the set. Its claims ${fate}.`)];
    return unmarked.map((claim) => ({ ...markRetired(claim, 'true'), events: claim === member.claim ? events : [] }));
  }
  if (member.pod) return removePods('evict', [member]);
  return deletes && members.some((other) => isHealthy(snapshot, other)) ? deleteClaims(member.claims) : [];
}

export function planPresence(snapshot: Snapshot, provisions: Provisions): Effect[] {
  return snapshot.members.flatMap((member) =>
    isNeeded(snapshot, member) ? planPresent(snapshot, member, provisions) : planAbsent(snapshot, member),
  );
}
