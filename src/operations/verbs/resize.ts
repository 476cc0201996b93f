import type { VerbFields } from '../../api/operation.ts';
import { amountOf } from '../../api/quantity.ts';
import type { Container } from '../../kube/objects.ts';
import { partNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { isCluster } from '../target.ts';
import { below, editing } from './editing.ts';
import { changeEngineContainer } from './engine-container.ts';

type Resources = NonNullable<Container['resources']>;

/** The API server would refuse these only when the pod is created, and by then its predecessor is gone. */
function merged(current: Resources | undefined, given: VerbFields['resize']['resources']): Resources {
  const requests: Resources['requests'] = { ...current?.requests, ...given.requests };
  const limits: Resources['limits'] = { ...current?.limits, ...given.limits };
  for (const [name, request] of Object.entries(requests)) {
    const limit = limits[name];
    if (limit === undefined || amountOf(request) <= amountOf(limit)) continue;
    const fault = `${request} is above the limit. Write at most ${limit}, or raise the limit.`;
    throw new Failure('InvalidSpec', `resize.resources.requests.${name}: ${fault}`);
  }
  return { ...current, ...(given.requests && { requests }), ...(given.limits && { limits }) };
}

export const resize = editing<VerbFields['resize']>({
  propose({ component, resources }, target) {
    const { object } = target;
    const part = partNamed(target, 'resize.component', component);
    const amounts = Object.entries(resources).flatMap(([side, given]) =>
      Object.entries(given).map(([name, value]) => ({ path: below(part.component, 'resources', side, name), value })),
    );
    if (amounts.length === 0)
      throw new Failure('NothingAsked', 'resize.resources: give requests or limits, with cpu or memory.');
    const changes = isCluster(object)
      ? amounts
      : [changeEngineContainer(object, (engine) => ({ resources: merged(engine.resources, resources) }))];
    return { sets: [part.setName], changes };
  },
});
