import { ANNOTATION } from '../../api/names.ts';
import type { Pod } from '../../kube/objects.ts';
import { isPodReady } from '../../members/facts.ts';
import { patched } from './merging.ts';
import type { Troupe } from './troupe.ts';
import type { World } from './world.ts';

/** Slower than the planners, as a real pod is, so that they see it down. */
const STARTS_IN_PASSES = 8;

/** With the resources of its spec in force. */
function withResources(pod: Pod): Pod {
  const containerStatuses = pod.spec.containers.map(({ name, resources = {} }) => ({
    ...pod.status?.containerStatuses?.find((reported) => reported.name === name),
    name,
    resources,
  }));
  const conditions = pod.status?.conditions?.filter(({ type }) => !type.startsWith('PodResize'));
  return patched(pod, { status: { containerStatuses, conditions, observedGeneration: pod.metadata.generation } });
}

/** Stands in for the rest of Kubernetes: pods start, are resized and end, and volumes are bound and grow. */
export class Kubelet {
  readonly #world: World;
  #starting = new Map<string | undefined, number>();

  constructor(world: World) {
    this.#world = world;
  }

  get isBusy(): boolean {
    return this.#starting.size > 0;
  }

  act(troupes: Troupe[], date: Date): void {
    const world = this.#world;
    const { pods, claims } = world.sources;
    const lost = pods.all().filter((pod) => troupes.some((troupe) => troupe.isOnLostNode(pod)));
    for (const object of world.doomed()) if (!lost.includes(object as Pod)) world.remove(object);
    for (const claim of claims.all()) {
      const { volumeName = claim.metadata.name, resources } = claim.spec;
      const status = { phase: 'Bound', capacity: resources?.requests, conditions: null };
      world.put(patched(claim, { spec: { volumeName }, status }), date);
    }
    const starting = new Map<string | undefined, number>();
    for (const pod of pods.all()) {
      if (pod.metadata.annotations?.[ANNOTATION.resizing] && !lost.includes(pod)) world.put(withResources(pod), date);
      if (isPodReady(pod) || troupes.some((troupe) => troupe.isStuck(pod))) continue;
      const age = (this.#starting.get(pod.metadata.uid) ?? 0) + 1;
      const status = { phase: 'Running', podIP: pod.metadata.uid, conditions: [{ type: 'Ready', status: 'True' }] };
      if (age < STARTS_IN_PASSES) starting.set(pod.metadata.uid, age);
      else world.put(withResources(patched(pod, { status })), date);
    }
    this.#starting = starting;
  }
}
