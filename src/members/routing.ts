import { ANNOTATION, LABEL } from '../api/names.ts';
import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import type { Timers } from '../control/timers.ts';
import { services } from '../kube/kinds.ts';
import { isControlledBy } from '../kube/objects.ts';
import { isLeaving } from './facts.ts';
import { hasOneWriter } from './services.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** A proxy that has missed the handover would send every client to a member that takes no writes. */
export function awaitProxies(snapshot: Snapshot, leader: MemberView, timers: Timers): Wait | undefined {
  if (isLeaving(leader) || !hasOneWriter(snapshot) || timers.isOver(snapshot.proxyLagMs ?? 0)) return undefined;
  const message = `${leader.name} hands over within 2 minutes. The API server was down, and kube-proxy may not follow yet.`;
  return { reason: 'WaitingForProxies', message };
}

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
