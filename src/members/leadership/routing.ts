import { ANNOTATION, LABEL } from '../../api/names.ts';
import type { Effect } from '../../control/effects.ts';
import { services } from '../../kube/kinds.ts';
import { isControlledBy } from '../../kube/objects.ts';
import type { Recorded } from './decision.ts';

/** One write moves the clients. It is no fence, so it need not wait for the promotion. */
export function planRouting({ set, record, services: { leader: service } }: Recorded): Effect[] {
  if (record.leader === undefined || !service || !isControlledBy(service, set)) return [];
  const isAhead = Number(service.metadata.annotations?.[ANNOTATION.epoch]) > record.epoch;
  if (isAhead || service.spec.selector?.[LABEL.member] === record.leader) return [];
  const patch = {
    metadata: { annotations: { [ANNOTATION.epoch]: String(record.epoch) } },
    spec: { selector: { [LABEL.member]: record.leader } },
  };
  return [{ verb: 'patch', kind: services, object: service, patch }];
}
