import { ANNOTATION, LABEL } from '../../../src/api/names.ts';
import { claims, disruptionBudgets, pods, services } from '../../../src/kube/kinds.ts';
import { Stage } from '../world/stage.ts';
import type { Intent } from '../world/world.ts';
import { World } from '../world/world.ts';

const byName = (objects, project) =>
  Object.fromEntries(objects.map((object) => [object.metadata.name, project(object)]));

/** All that should follow from the spec alone, whatever happened on the way. */
export function endStateOf(world: World) {
  const { api } = world.stage;
  const { members, copies, earlier, volumes, leader } = world.record;
  const asRole = (name) => (name === leader ? 'leader' : 'follower');
  const { [LABEL.member]: routedTo } = api.list(services).find(({ spec }) => spec.selector[LABEL.member]).spec.selector;
  return {
    spec: world.set.spec,
    rule: { members: members.toSorted(), copies, earlier, volumes: Object.keys(volumes).toSorted() },
    pods: byName(api.list(pods), ({ metadata: { name, labels }, spec }) => ({
      spec: { ...spec, nodeName: undefined },
      labels: { ...labels, [LABEL.role]: labels[LABEL.role] === asRole(name) },
    })),
    claims: byName(
      api.list(claims).filter(({ metadata }) => !metadata.annotations[ANNOTATION.retired]),
      ({ spec }) => spec.resources,
    ),
    services: byName(api.list(services), ({ spec }) => ({
      ...spec,
      selector: { ...spec.selector, [LABEL.member]: undefined },
    })),
    routedTo: asRole(routedTo),
    budgets: byName(api.list(disruptionBudgets), ({ spec }) => spec),
    parameters: world.containers.map(({ driver }) => driver.parameters),
    conditions: world.cluster.status.conditions
      .filter(({ type }) => type !== 'UpdateAvailable')
      .map(({ type, status, reason }) => [type, status, reason]),
  };
}

const freshStates = new Map<string, ReturnType<typeof endStateOf>>();

/** The end state of a Cluster that is created with this spec and meets no fault. */
export async function freshEndState(intent: Intent) {
  const key = JSON.stringify(intent);
  if (!freshStates.has(key)) {
    const world = new World(new Stage(0), intent);
    await world.stage.clock.run(12_000);
    freshStates.set(key, endStateOf(world));
  }
  return freshStates.get(key);
}
