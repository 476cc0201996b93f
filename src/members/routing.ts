import { ANNOTATION, LABEL } from '../api/names.ts';
import type { Effect } from '../control/effects.ts';
import { services } from '../kube/kinds.ts';
import { isControlledBy } from '../kube/objects.ts';
import { hasOneWriter } from './services.ts';
import type { Snapshot } from './snapshot.ts';

/** One write moves the clients. It is no fence, so it need not wait for the promotion. */
export function planRouting(snapshot: Snapshot, leader: string | undefined, epoch: number): Effect[] {
  const { set } = snapshot;
  const service = snapshot.serviceNamed(set.metadata.name);
  if (leader === undefined || !service || !isControlledBy(service, set) || !hasOneWriter(snapshot)) return [];
  const isAhead = Number(service.metadata.annotations?.[ANNOTATION.epoch]) > epoch;
  if (isAhead || service.spec.selector?.[LABEL.member] === leader) return [];
  const patch = {
    metadata: { annotations: { [ANNOTATION.epoch]: String(epoch) } },
    spec: { selector: { [LABEL.member]: leader } },
  };
  return [{ verb: 'patch', kind: services, object: service, patch }];
}
