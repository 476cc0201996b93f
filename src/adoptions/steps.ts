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
import { hasPodEnded, isHealthy, isLeaving, isPodReady, memberNamed, namesOf, preferring } from '../members/facts.ts';
import type { MemberView, Snapshot } from '../members/snapshot.ts';
import type { Step } from './checks.ts';
import { takeClaims } from './claims.ts';
import { identityOf } from './inventory.ts';
import { budgetObstacles } from './owners.ts';
import type { Premises } from './premises.ts';
import { named } from './premises.ts';
import { planServices } from './services.ts';

type Remaining = Adoptee & { old: Pod };

type Move = Pick<Adoption, 'message'> & Partial<Pick<Adoption, 'phase' | 'leader'>> & { effects?: Effect[] };

const isGoing = ({ old }: Remaining): boolean => old.metadata.deletionTimestamp !== undefined || hasPodEnded(old);

const podNames = (some: Remaining[]): string => listOf(some.map(({ old }) => old.metadata.name));

function evict(some: Remaining[], verb: 'evict' | 'delete' = 'evict'): Effect[] {
  return some.flatMap(({ name, old }): Effect[] => {
    const events = [normal('ReplacingPod', `Replacing ${old.metadata.name} by ${name}, on the same claim.`)];
    return old.metadata.deletionTimestamp ? [] : [{ verb, kind: pods, object: old, events }];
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

/** Like any change of leader it is not held back once it has begun. A leader that is fenced waits for no budget either. */
function planHandover(snapshot: Snapshot, last: Remaining, successors: MemberView[]): Move {
  const { policy, regime } = snapshot;
  const isReady = policy.traits.isElectedByBaton
    ? successors.some(({ observation }) => observation?.sourceStage !== undefined)
    : regime.leader(snapshot) !== undefined;
  const why = successors.map(({ observation }) => observation?.sourceWait).find(Boolean);
  const message = `${last.old.metadata.name} is handing over${why === undefined || isReady ? '' : `, and leads until that works: ${why}`}.`;
  const isFenced = successors.some(({ observation }) => observation?.sourceStage === 'complete');
  return { message, effects: isReady ? evict([last], isFenced ? 'delete' : 'evict') : [] };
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

/** A member can have its old pod's name. One whose claim was deleted meanwhile starts empty, as any new member does. */
function asTheyAre({ members }: Adoption, premises: Premises): { members: Adoptee[]; remaining: Remaining[] } {
  const oldPods = premises.pods.filter(({ metadata }) => metadata.labels?.[LABEL.memberSet] === undefined);
  const seen = members.map((adoptee) => {
    const old = named(oldPods, adoptee.pod?.name);
    return { old, adoptee: old?.status?.podIP ? { ...adoptee, pod: identityOf(old) } : adoptee };
  });
  const isLeft = ({ claims }: Adoptee): boolean => claims.every(({ name }) => named(premises.claims, name));
  return {
    members: seen.flatMap(({ adoptee, old }) => (old || isLeft(adoptee) ? adoptee : [])),
    remaining: seen.flatMap(({ adoptee, old }) => (old ? { ...adoptee, old } : [])),
  };
}

/** Where Baton elects they do for as long as their leader runs, and elsewhere for as long as any does. */
function doOldPodsServe({ record, policy }: Snapshot, { phase, leader }: Adoption, remaining: Remaining[]): boolean {
  if (phase === 'TakingOver' || (record && !followsSource(record))) return false;
  return remaining.some((one) => !isGoing(one) && (!policy.traits.isElectedByBaton || one.name === leader));
}

export function planSteps(snapshot: Snapshot, stored: Adoption, premises: Premises): Step {
  const { members, remaining } = asTheyAre(stored, premises);
  const adoption = { ...stored, members };
  const release = planRelease(adoption, premises);
  const oldServe = doOldPodsServe(snapshot, adoption, remaining);
  const routing = planServices(
    snapshot,
    adoption,
    premises.services,
    !oldServe && !release && !followsSource(snapshot.record),
  );
  const vacated = release ? [] : members.filter(({ name }) => !namesOf(remaining).includes(name));
  const taking = vacated.flatMap((adoptee) => takeClaims(snapshot.set, adoptee, premises.claims));
  const { effects = [], ...change } =
    release ??
    (oldServe
      ? planNextPod(snapshot, adoption, remaining, premises)
      : planEnd(snapshot, adoption, remaining, routing.left.length + taking.length === 0));
  return { adoption: { ...adoption, ...change }, effects: [...effects, ...routing.effects, ...taking] };
}
