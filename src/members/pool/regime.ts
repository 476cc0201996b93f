import { diagnoseAll } from '../diagnosis.ts';
import { isInService, isLeaving, isPodReady } from '../facts.ts';
import type { Regime } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { whyParentHolds } from '../tiers/parent.ts';

const isHealthy = (snapshot: Snapshot, member: MemberView): boolean =>
  member.observation?.ready === true && !isLeaving(member) && isInService(snapshot, member);

const hasServed = (_: Snapshot, { observation, contact, pod }: MemberView): boolean =>
  observation?.hasServed === true || contact === 'silent' || isPodReady(pod);

/** Nobody leads, votes or keeps data. */
export const byPool: Regime = {
  leader: () => undefined,
  lastLeader: () => undefined,
  successors: () => [],
  failoverOutlook: ({ set }) => ({ refusal: `${set.metadata.name} is stateless, and has no leader.` }),
  roleOf: () => undefined,
  isHealthy,
  mayBeServing: hasServed,
  knows: hasServed,
  hasJoined: hasServed,
  needsNewVolume: () => false,
  canReadmit: () => true,
  nextToLeave: () => undefined,

  /** Even where a rollout may take none out of service, a node has to be drained some day. */
  budget: ({ policy: { wanted, size, maxUnavailable } }) => ({
    names: wanted,
    minAvailable: Math.max(0, size - Math.max(1, maxUnavailable)),
  }),
  allowsRestart: () => true,
  isReadyToHalt: () => true,

  diagnose(_snapshot, _member, { problem, ready, activity = 'starting' }) {
    if (problem !== undefined) return [`fails: ${problem}`, true];
    return [ready ? 'is not yet Ready in Kubernetes' : `is ${activity}`, false];
  },

  unavailability(snapshot) {
    const { policy, members } = snapshot;
    if (policy.size === 0 || members.some((member) => isHealthy(snapshot, member))) return undefined;
    const message = whyParentHolds(snapshot) ?? (diagnoseAll(snapshot, members.slice(0, 3)) || 'It has no member yet.');
    return { reason: 'NoMemberServes', message };
  },

  unsettledness({ policy: { wanted, size } }) {
    if (wanted.length >= size) return undefined;
    return { reason: 'MembersNotReady', message: `Only ${wanted.length} of ${size} members take clients.` };
  },

  isChangingLeader: () => false,
  isPlannedChange: () => false,
};
