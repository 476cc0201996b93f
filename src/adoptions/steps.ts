/**
 * Carries a fixed plan out. Each pass goes by what it finds, so any step can be the last.
 *
 * 1. The StatefulSet is deleted, and leaves its pods running.
 * 2. One old pod is evicted at a time, and its claims become a member's once it is gone. The next waits for that member.
 * 3. The leader goes last, once a member is ready to take over. If it goes by itself, Baton takes over at once.
 */
import type { Adoptee, Adoption } from '../api/bootstrap.ts';
import { LABEL } from '../api/names.ts';
import { followsSource } from '../api/record.ts';
import { listOf } from '../base/wording.ts';
import type { Effect } from '../control/effects.ts';
import { normal } from '../control/effects.ts';
import { pods, statefulSets } from '../kube/kinds.ts';
import type { Pod } from '../kube/objects.ts';
import { diagnoseAll } from '../members/diagnosis.ts';
import { isHealthy, isLeaving, isPodReady, memberNamed, preferring } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import type { Step } from './checks.ts';
import { takeClaims, untakenClaims } from './claims.ts';
import { hasEnded, identityOf } from './inventory.ts';
import { budgetObstacles } from './owners.ts';
import type { Premises } from './premises.ts';
import { named } from './premises.ts';
import { planServices } from './services.ts';

type Remaining = Adoptee & { old: Pod };

type Move = Pick<Adoption, 'message'> & Partial<Pick<Adoption, 'phase' | 'leader'>> & { effects?: Effect[] };

const isGoing = ({ old }: Remaining): boolean => old.metadata.deletionTimestamp !== undefined || hasEnded(old);

const podNames = (some: Remaining[]): string => listOf(some.map(({ old }) => old.metadata.name));

function evict(some: Remaining[]): Effect[] {
  return some.flatMap(({ name, old }): Effect[] => {
    const events = [normal('ReplacingPod', `Replacing ${old.metadata.name} by ${name}, on the same claim.`)];
    return old.metadata.deletionTimestamp ? [] : [{ verb: 'evict', kind: pods, object: old, events }];
  });
}

/** Where the engine elects, a member's leader is still a pod that the set does not know. */
function isBack(snapshot: Snapshot, member: MemberView): boolean {
  if (snapshot.policy.traits.isElectedByBaton) return isHealthy(snapshot, member);
  return member.observation?.ready === true && isPodReady(member.pod) && !isLeaving(member);
}

/** Where Baton elects, further members copy the data meanwhile. Elsewhere they join afterwards. */
function successorsOf({ members, policy }: Snapshot, adoption: Adoption, remaining: Remaining[]): MemberView[] {
  const isAmong = (some: Adoptee[], { name }: MemberView): boolean => some.some((one) => one.name === name);
  return members.filter(
    (member) =>
      member.isWanted &&
      !isAmong(remaining, member) &&
      (policy.traits.isElectedByBaton || isAmong(adoption.members, member)),
  );
}

function planHandover(snapshot: Snapshot, last: Remaining, successors: MemberView[]): Move {
  const { policy, regime } = snapshot;
  const isReady = policy.traits.isElectedByBaton
    ? successors.some(({ observation }) => observation?.sourceStage !== undefined)
    : regime.leader(snapshot) !== undefined;
  const why = successors.map(({ observation }) => observation?.sourceWait).find(Boolean);
  const message = `${last.old.metadata.name} is handing over${why === undefined || isReady ? '' : `, and leads until that works: ${why}`}.`;
  return { message, effects: isReady ? evict([last]) : [] };
}

function planNextPod(snapshot: Snapshot, adoption: Adoption, remaining: Remaining[], { budgets }: Premises): Move {
  const { policy } = snapshot;
  const successors = successorsOf(snapshot, adoption, remaining);
  const going = remaining.filter(isGoing);
  if (going.length > 0) return { message: `Waiting for ${podNames(going)} to end.`, effects: evict(going) };
  const inOrder = remaining.toReversed().toSorted(
    preferring<Remaining>(
      ({ name }) => name !== adoption.leader,
      ({ old }) => !isPodReady(old),
    ),
  );
  const [next, ...rest] = inOrder as [Remaining, ...Remaining[]];
  if (adoption.phase === 'HandingOver') return planHandover(snapshot, next, successors);

  const waits = (why: string): Move => ({ message: `${next.old.metadata.name} is replaced next. ${why}` });
  const unready = rest.filter(({ old }) => !isPodReady(old));
  const coming = successors.filter((member) => !isBack(snapshot, member));
  const [budget] = budgetObstacles(
    budgets,
    remaining.map(({ old }) => old),
  );
  if (policy.isPaused || policy.isStopped) return waits('The spec is paused or stopped.');
  if (budget !== undefined) return waits(budget);
  if (coming.length > 0) return waits(diagnoseAll(snapshot, coming));
  if (unready.length > 0 && isPodReady(next.old)) return waits(`It is needed while ${podNames(unready)} is not Ready.`);
  if (rest.length === 0 && successors.length > 0 && policy.traits.adoption === 'scouted')
    return { phase: 'HandingOver', leader: next.name, message: `${next.old.metadata.name} is handing over.` };
  return { message: `Waiting for ${next.old.metadata.name} to end.`, effects: evict([next]) };
}

function planEnd(snapshot: Snapshot, adoption: Adoption, remaining: Remaining[], isTidy: boolean): Move {
  const { record, regime } = snapshot;
  const own = memberNamed(snapshot, adoption.leader);
  const step = (message: string): Move => ({ phase: 'TakingOver', message, effects: evict(remaining) });
  if (followsSource(record)) {
    const state = own?.pod ? diagnoseAll(snapshot, [own]) : '';
    return step(
      `Baton takes over once a member holds the old leader's last write, or ${adoption.leader} has started on its claim. ${state}`.trim(),
    );
  }
  const outage = regime.unavailability(snapshot, undefined);
  if (outage) return step(`Baton takes over. ${outage.message}`);
  if (remaining.length > 0) return step(`Waiting for ${podNames(remaining)} to end.`);
  return isTidy
    ? { phase: 'Done', message: 'The adoption is done.' }
    : step('The last claims and Services are being moved.');
}

function planRelease({ statefulSet: planned }: Adoption, { statefulSet }: Premises): Move | undefined {
  if (!statefulSet) return undefined;
  const { name, uid, deletionTimestamp } = statefulSet.metadata;
  if (uid !== planned?.uid)
    return {
      message: `StatefulSet ${name} has been made again. Stop whatever did that, and delete it with --cascade=orphan.`,
    };
  const events = [normal('AdoptionBegan', `StatefulSet ${name} is deleted. Its pods run on until their turn.`)];
  const effects: Effect[] = deletionTimestamp
    ? []
    : [{ verb: 'delete', kind: statefulSets, object: statefulSet, orphans: true, events }];
  return { message: `StatefulSet ${name} lets go of its pods.`, effects };
}

export function planSteps(snapshot: Snapshot, stored: Adoption, premises: Premises): Step {
  const { set, record, policy } = snapshot;
  // A member can have its old pod's name.
  const oldPods = premises.pods.filter(({ metadata }) => metadata.labels?.[LABEL.memberSet] === undefined);
  const oldOf = ({ pod }: Adoptee): Pod | undefined => named(oldPods, pod?.name);
  // One whose claim was deleted meanwhile starts empty, as any new member does.
  const members = stored.members
    .filter((adoptee) => oldOf(adoptee) ?? adoptee.claims.every(({ name }) => named(premises.claims, name)))
    .map((adoptee) => {
      const old = oldOf(adoptee);
      return old?.status?.podIP ? { ...adoptee, pod: identityOf(old) } : adoptee;
    });
  const adoption = { ...stored, members };
  const remaining = members.flatMap((adoptee) => {
    const old = oldOf(adoptee);
    return old ? { ...adoptee, old } : [];
  });
  const isLed = remaining.some(
    (one) => !isGoing(one) && (!policy.traits.isElectedByBaton || one.name === adoption.leader),
  );
  const isOver = !isLed || adoption.phase === 'TakingOver' || (record !== undefined && !followsSource(record));
  const release = planRelease(adoption, premises);
  const serving = planServices(snapshot, adoption, premises.services, isOver && !release && !followsSource(record));
  const isTidy =
    serving.left.length === 0 && members.every((adoptee) => untakenClaims(adoptee, premises.claims).length === 0);
  const { effects = [], ...change } =
    release ??
    (isOver ? planEnd(snapshot, adoption, remaining, isTidy) : planNextPod(snapshot, adoption, remaining, premises));
  const vacated = release ? [] : members.filter((adoptee) => !oldOf(adoptee));
  return {
    adoption: { ...adoption, ...change },
    effects: [
      ...effects,
      ...serving.effects,
      ...vacated.flatMap((adoptee) => takeClaims(set, adoptee, premises.claims)),
    ],
  };
}
