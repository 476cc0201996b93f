import { pods } from '../../../src/kube/kinds.ts';
import type { Sandbox } from '../world/kubelet.ts';
import type { Site } from '../world/site.ts';
import type { Fault, Injection } from './fault.ts';
import { victimOf } from './fault.ts';

export function onMember<World extends Site>(
  weight: number,
  inject: (sandbox: Sandbox, world: World) => Injection | undefined,
): Fault<World> {
  return {
    weight,
    inject(world) {
      const sandbox = victimOf(world);
      const injection = sandbox?.container && inject(sandbox, world);
      return injection && { ...injection, what: `${sandbox.name}: ${injection.what}` };
    },
  };
}

export function removePod({ stage: { api }, kubelet: { namespace } }: Site, name: string, grace?: number): boolean {
  const pod = api.get(pods, { name, namespace });
  if (pod) api.remove(pods, pod.metadata, grace);
  return pod !== undefined;
}

/** What can happen to any agent, whatever its engine. */
export const POD_FAULTS: Fault[] = [
  onMember(5, ({ container: { process } }) => {
    process.kill();
    return { what: 'the agent is killed' };
  }),
  onMember(5, ({ name, container: { process } }, { stage }) => {
    process.crashAfter(stage.between(0, 14), () => {
      stage.note('fault', `${name}: the agent crashes between two steps`);
      process.kill();
    });
    return { what: 'the agent will crash', heal: () => process.crashAfter(Infinity, () => {}) };
  }),
  onMember(3, ({ name }, world) => (removePod(world, name) ? { what: 'the pod is deleted' } : undefined)),
  onMember(1, ({ name }, world) => (removePod(world, name, 0) ? { what: 'the pod is deleted by force' } : undefined)),
];
