/**
 * Gives running pods new resources, one at a time and the leader last.
 *
 * 1. The intent is noted on the pod, so that a spec that is taken back halfway is still carried out.
 * 2. The pod is resized.
 * 3. Its revision moves once the kubelet reports the amounts. If it will not, the pod is marked, and left to the rollout.
 *
 * Only a lower CPU limit can harm an engine. That waits until the rest are healthy, and the member must then stay so.
 */
import { ANNOTATION, LABEL } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import { cannotResize } from '../control/applier.ts';
import type { Effect } from '../control/effects.ts';
import { normal, warning } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import type { Occurrence } from '../kube/events.ts';
import { pods } from '../kube/kinds.ts';
import type { ObjectMeta, Pod } from '../kube/objects.ts';
import { diagnose, diagnoseAll } from './diagnosis.ts';
import { engineAmong } from './engine-container.ts';
import { isDueForResize, isHealthy, isLeaving, isMidResize, namesOf, preferring, wantedButDown } from './facts.ts';
import { inRolloutOrder, isBroken } from './replacement.ts';
import { amountsOf, hasAmounts, lowersLimit, notedOn, reportedBy, resourcesOf } from './resizability.ts';
import type { RolloutPlan } from './rollout.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** Time for a node to find room, as when another pod is ending. */
const GIVE_UP_MS = 60_000;
/** A kubelet that does not say which spec it means may still be speaking of the one before. */
const INFEASIBLE_MS = 2000;
/** Longer than the probes take to notice an engine that is starved. */
const TRIAL_MS = 10_000;

const resizing = (message: string, ...effects: Effect[]): RolloutPlan => ({
  effects,
  wait: { reason: 'Resizing', message, isTrouble: false },
});

function heldUpBy(snapshot: Snapshot, down: MemberView[], lead: string): RolloutPlan {
  const isTrouble = down.some((member) => diagnose(snapshot, member).isTrouble);
  return { effects: [], wait: { reason: 'Resizing', message: `${lead} ${diagnoseAll(snapshot, down)}`, isTrouble } };
}

type Marks = { [Field in 'labels' | 'annotations']?: Record<string, string | null> };

function mark(pod: Pod, metadata: Marks, ...events: Occurrence[]): Effect {
  return { verb: 'patch', kind: pods, object: pod, patch: { metadata }, events };
}

const intentOf = ({ set }: Snapshot): string => JSON.stringify(resourcesOf(set.spec) ?? {});

function begin(snapshot: Snapshot, pod: Pod): Effect {
  const annotations = {
    [ANNOTATION.resizing]: intentOf(snapshot),
    [ANNOTATION.resizeFailed]: null,
    [ANNOTATION.generation]: String(snapshot.set.metadata.generation),
  };
  return mark(pod, { annotations });
}

function finish({ set, updateRevision }: Snapshot, pod: Pod): Effect {
  const annotations = {
    [ANNOTATION.resources]: JSON.stringify(resourcesOf(set.spec) ?? null),
    [ANNOTATION.resizing]: null,
    [ANNOTATION.generation]: String(set.metadata.generation),
  };
  const event = normal('ResizedMember', `${pod.metadata.name} has its new resources, without a restart.`);
  return mark(pod, { labels: { [LABEL.revision]: updateRevision }, annotations }, event);
}

function giveUp({ updateRevision }: Snapshot, pod: Pod, cause: string): RolloutPlan {
  const message = `${cause}. It is restarted instead.`;
  const annotations = { [ANNOTATION.resizeFailed]: updateRevision };
  return resizing(message, mark(pod, { annotations }, warning('ResizeFailed', message)));
}

const isCurrent = ({ generation = 0 }: ObjectMeta, { observedGeneration = generation }): boolean =>
  observedGeneration >= generation;

/** Undefined once the kubelet has put the amounts in force. */
function awaitKubelet(snapshot: Snapshot, pod: Pod, timers: Timers): RolloutPlan | undefined {
  const { metadata, status = {} } = pod;
  const open = status.conditions?.filter((one) => one.type.startsWith('PodResize') && one.status === 'True') ?? [];
  const hasThem = hasAmounts(reportedBy(pod), amountsOf(resourcesOf(snapshot.set.spec)));
  if (hasThem && open.length === 0 && isCurrent(metadata, status)) return undefined;
  const obstacle = open.find((condition) => condition.reason && isCurrent(metadata, condition));
  const detail = obstacle ? ` (${obstacle.reason}: ${obstacle.message})` : '';
  const patienceMs = obstacle?.reason === 'Infeasible' ? INFEASIBLE_MS : GIVE_UP_MS;
  return timers.hasLasted(`resize/${metadata.uid}/${snapshot.updateRevision}`, patienceMs)
    ? giveUp(snapshot, pod, `Node ${pod.spec.nodeName} did not resize ${metadata.name}${detail}`)
    : resizing(`Waiting for node ${pod.spec.nodeName} to resize ${metadata.name}${detail}.`);
}

function planMember(snapshot: Snapshot, member: MemberView, pod: Pod, timers: Timers, refusals: string[]): RolloutPlan {
  const { set, policy, updateRevision } = snapshot;
  const { name } = member;
  const resources = amountsOf(resourcesOf(set.spec));
  const mayStarve = lowersLimit('cpu', notedOn(pod, ANNOTATION.resources), resources);
  const isNoted = pod.metadata.annotations?.[ANNOTATION.resizing] === intentOf(snapshot);
  const underWay = `${name} is being resized in place.`;

  if (!isNoted || !hasAmounts(engineAmong(pod.spec.containers)?.resources, resources)) {
    if (policy.isPaused) return { effects: [] };
    const down = wantedButDown(snapshot).filter((other) => other !== member);
    if (mayStarve && down.length > 0)
      return heldUpBy(snapshot, down, `${name} gets a lower CPU limit only while the others are healthy.`);
    if (!isNoted) return resizing(underWay, begin(snapshot, pod));
    if (refusals.includes(cannotResize(pod))) return giveUp(snapshot, pod, cannotResize(pod));
    return resizing(underWay, { verb: 'resize', kind: pods, object: pod, container: { name: 'engine', resources } });
  }
  const wait = awaitKubelet(snapshot, pod, timers);
  if (wait) return wait;
  if (mayStarve && !isHealthy(snapshot, member)) return heldUpBy(snapshot, [member], `${name} has a lower CPU limit.`);
  const trialMs = Math.max(TRIAL_MS, policy.minReadyMs);
  if (mayStarve && !timers.hasLasted(`trial/${pod.metadata.uid}/${updateRevision}`, trialMs))
    return resizing(`Waiting for ${name} to stay healthy for ${trialMs / 1000} s under its lower CPU limit.`);
  return resizing(underWay, finish(snapshot, pod));
}

/** One that has begun, then the healthy as in a rollout, then those in doubt. A broken pod is cheaper to replace. */
function resizeOrder(snapshot: Snapshot): MemberView[] {
  const due = snapshot.members.filter(
    (member) => isDueForResize(snapshot, member) && !isLeaving(member) && !isBroken(snapshot, member),
  );
  return inRolloutOrder(snapshot, due).toSorted(preferring(isMidResize, (member) => isHealthy(snapshot, member)));
}

export function planResize(snapshot: Snapshot, timers: Timers, refusals: string[]): RolloutPlan {
  const [next] = resizeOrder(snapshot);
  if (next?.pod) return planMember(snapshot, next, next.pod, timers, refusals);
  const down = snapshot.members.filter((member) => isDueForResize(snapshot, member));
  if (down.length === 0 || snapshot.policy.isPaused) return { effects: [] };
  return heldUpBy(snapshot, down, `The resources of ${listOf(namesOf(down))} have yet to change.`);
}
