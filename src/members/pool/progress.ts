import { listOf } from '../../base/wording.ts';
import { faultOf } from '../../control/conditions.ts';
import { awaitClearance, isCleared } from '../departures/clearance.ts';
import { diagnose, diagnoseAll } from '../diagnosis.ts';
import { isHealthy, isLeaving, isOutdated, namesOf } from '../facts.ts';
import type { RolloutPlan } from '../rollout.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

export interface PoolStanding {
  hold: string | undefined;
  due: MemberView[];
  going: MemberView[];
  /** Those that stay, and are not available. */
  coming: MemberView[];
  missing: number;
  added: number;
}

const NAMED = 3;
const UNDER_WAY = ['Creating', 'Scaling', 'Rolling', 'RolloutBlocked', 'Draining', 'WaitingForParent'];

function sentences(members: MemberView[], describe: (some: MemberView[]) => string): string {
  const rest = members.length - NAMED;
  return `${describe(members.slice(0, NAMED))}${rest > 0 ? ` So it is with ${rest} more.` : ''}`;
}

function describeComing(snapshot: Snapshot, coming: MemberView[]): string {
  const down = coming.filter((member) => !isHealthy(snapshot, member));
  if (down.length > 0) return sentences(down, (some) => diagnoseAll(snapshot, some));
  const seconds = snapshot.policy.minReadyMs / 1000;
  const aim = `take clients${seconds > 0 ? ` for ${seconds} s` : ''}`;
  return sentences(coming, (some) => `Waiting for ${listOf(namesOf(some))} to ${aim}.`);
}

/** What a stateless set waits for. A member that fails at rest is no work that is left. */
export function describeProgress(snapshot: Snapshot, standing: PoolStanding): RolloutPlan['wait'] {
  const { set, policy, members } = snapshot;
  const { hold, due, going, coming, missing, added } = standing;
  const isOld = (member: MemberView): boolean => isOutdated(snapshot, member) || due.includes(member);
  const isRolling = members.some(isOld);
  const last = faultOf(set, 'UpToDate')?.reason ?? '';
  const growing = set.status?.hasBeenReady ? 'Scaling' : 'Creating';
  const reason = isRolling || last.startsWith('Roll') ? 'Rolling' : growing;
  const wait = (message: string, isTrouble = false): RolloutPlan['wait'] => ({ reason, message, isTrouble });

  const draining = going.filter((member) => !isCleared(snapshot, member));
  if (draining.length > 0) {
    const message = sentences(draining, (some) => some.map((one) => awaitClearance(snapshot, one).message).join(' '));
    return { reason: 'Draining', message, isTrouble: false };
  }
  if (going.length > 0) return wait(sentences(going, (some) => `Removing ${listOf(namesOf(some))}.`));
  const isUnborn = missing > 0 || coming.some(({ pod }) => !pod);
  if (hold !== undefined && due.length === 0 && (isUnborn || (isRolling && !policy.isPaused)))
    return { reason: 'WaitingForParent', message: hold, isTrouble: false };
  const isTrouble = coming.some((member) => !isHealthy(snapshot, member) && diagnose(snapshot, member).isTrouble);
  if (coming.length > 0 && (due.length > 0 || isUnborn || UNDER_WAY.includes(last)))
    return wait(describeComing(snapshot, coming), isTrouble);
  if (added > 0) return wait(`Adding ${added} ${added > 1 ? 'members' : 'member'}.`);
  if (due.length > 0) {
    const down = due.filter((member) => !isHealthy(snapshot, member));
    const floor = `${policy.size - policy.maxUnavailable} must take clients`;
    const why = sentences(down, (some) => diagnoseAll(snapshot, some));
    return wait(`No member can be spared yet, since ${floor}. ${why}`.trim(), down.length > 0);
  }
  const stopping = members.filter(isLeaving);
  return stopping.length > 0 ? wait(sentences(stopping, (some) => diagnoseAll(snapshot, some))) : undefined;
}
