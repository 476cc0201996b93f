/**
 * A new claim has the name of the old one. A scheduler that still knows only the old one sends the pod to that volume's
 * node, and nothing ever looks at the pod again: its claim stays unbound, or is bound out of its reach.
 */
import type { Effect } from '../../control/effects.ts';
import { normal } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { removePods } from '../pod-removal.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

/** The scheduler binds the claims first, but Baton may hear of the pod first. */
const CACHES_AGREE_MS = 10_000;

function isAwayFromVolume({ pod, host, homes, claims }: MemberView): boolean {
  if (!pod?.spec.nodeName || pod.status?.podIP) return false;
  if (claims.some(({ spec }) => !spec.volumeName)) return true;
  return host?.state === 'ready' && homes?.some(({ name }) => name === host.name) === false && homes.length > 0;
}

export function planRescheduling({ set, members }: Snapshot, timers: Timers): Effect[] {
  if (set.spec.template.spec.nodeName) return [];
  return members
    .filter(isAwayFromVolume)
    .filter(({ pod }) => timers.hasLasted(`misplaced/${pod?.metadata.uid}`, CACHES_AGREE_MS))
    .flatMap((member) => {
      const news = `${member.name} was sent to node ${member.pod?.spec.nodeName} without its volume, and is made again.`;
      return removePods('delete', [member]).map((effect) => ({ ...effect, events: [normal('Rescheduling', news)] }));
    });
}
