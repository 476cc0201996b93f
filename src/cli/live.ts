/** Shows the operator's own planners a target as it is now, with the user's rights in place of the operator's caches. */
import { engines } from '../api/engine.ts';
import type { MemberSet } from '../api/member-set.ts';
import { operations } from '../api/operation.ts';
import type { Sources } from '../control/caches.ts';
import { claims, pods } from '../kube/kinds.ts';
import type { KubeObject, Pod } from '../kube/objects.ts';
import { observe } from '../members/observe.ts';
import { UNHEARD } from '../members/snapshot.ts';
import type { Hearing, Snapshot } from '../members/snapshot.ts';
import { readAgents } from './agents.ts';
import type { Reading } from './agents.ts';
import { unlessForbidden } from './api.ts';
import type { Api } from './api.ts';
import { World } from './forecast/world.ts';
import { allSetsOf, listMembers } from './target.ts';
import type { Target } from './target.ts';

export interface Live {
  /** They hold no Secret, Service or disruption budget. */
  sources: Sources;
  readings: Map<string, Reading>;
  observe: (set: MemberSet) => Snapshot;
  /** What the user may not list. */
  unlisted: string[];
  /** Why the operator sees more than this, if it does. */
  blindness?: string;
}

export async function loadLive(api: Api, target: Target): Promise<Live> {
  const { cluster, mirror } = target;
  const sets = allSetsOf(target);
  const [foundPods, foundClaims, foundOperations, foundEngines] = await Promise.all([
    unlessForbidden(listMembers(api, pods, sets)),
    unlessForbidden(listMembers(api, claims, sets)),
    unlessForbidden(api.client.list(operations, { namespace: api.namespace })),
    cluster ? unlessForbidden(api.client.list(engines)) : [],
  ]);
  const readings = await readAgents(api, foundPods ?? []);
  const found = [cluster, mirror, sets, foundPods, foundClaims, foundOperations, foundEngines];
  const { sources } = new World(found.flatMap((objects): KubeObject | KubeObject[] => objects ?? []));
  const hear = ({ metadata }: Pod): Hearing => {
    const { observation, silence } = readings.get(metadata.name) ?? {};
    return observation ? { contact: 'heard', observation } : silence ? { contact: 'silent' } : UNHEARD;
  };
  const heard = [...readings.values()];
  const unlisted = Object.entries({
    pods: foundPods,
    claims: foundClaims,
    Operations: foundOperations,
    Engines: foundEngines,
  }).flatMap(([what, objects]) => (objects ? [] : [what]));
  const blindness = [
    ...unlisted.map((what) => `you may not list ${what}`),
    heard.some(({ silence }) => silence === 'forbidden') && 'you may not get pods/proxy',
    // A firewall between the API server and the pods looks like this.
    heard.length > 0 && heard.every(({ silence }) => silence) && 'no agent answers through the API server',
  ].find((reason) => reason !== false);
  return { sources, readings, observe: (set) => observe(set, sources, hear, new Date()), unlisted, blindness };
}
