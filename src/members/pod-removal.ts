import type { Effect } from '../control/effects.ts';
import type { Occurrence } from '../kube/events.ts';
import { pods } from '../kube/kinds.ts';
import type { MemberView } from './snapshot.ts';

export function removePods(verb: 'delete' | 'evict', members: MemberView[]): Effect[] {
  return members.flatMap(({ pod }) =>
    pod && !pod.metadata.deletionTimestamp ? [{ verb, kind: pods, object: pod }] : [],
  );
}

/** Does not wait for a kubelet to say that it has ended, so it may run on. */
export const forceOut = ({ pod }: MemberView, ...events: Occurrence[]): Effect[] =>
  pod ? [{ verb: 'delete', kind: pods, object: pod, isForced: true, events }] : [];
