/** A deleted RbdMirror takes its cephx user along, if Ceph answers in time. Pools, peers and images stay as they are. */
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import type { Effect } from '../control/effects.ts';
import { warning, writeStatus } from '../control/effects.ts';
import { setFinalizers } from '../control/retention.ts';
import type { Timers } from '../control/timers.ts';
import type { Admin } from './admin.ts';
import { removeSet } from './daemons.ts';
import { userOf } from './member-sets.ts';
import type { MirrorSnapshot } from './observe.ts';

const FINALIZER = 'baton.dev/ceph-user';
const PATIENCE_SECONDS = 20;

export const holdsFinalizer = ({ metadata }: RbdMirror): boolean => metadata.finalizers?.includes(FINALIZER) ?? false;

export const planFinalizer = (mirror: RbdMirror): Effect[] => [
  setFinalizers(rbdMirrors, mirror, [...(mirror.metadata.finalizers ?? []), FINALIZER]),
];

export function planDeletion(snapshot: MirrorSnapshot, { report }: Admin, timers: Timers, date: Date): Effect[] {
  const { mirror, daemons, admin } = snapshot;
  const { metadata, status } = mirror;
  if (!holdsFinalizer(mirror)) return [];
  const user = userOf(mirror);
  const isRemoved = report?.user?.state === 'Removed';
  const deadline = Date.parse(metadata.deletionTimestamp ?? '') + PATIENCE_SECONDS * 1000;
  if (isRemoved || !admin || timers.isOver(deadline - date.getTime())) {
    const others = metadata.finalizers?.filter((name) => name !== FINALIZER) ?? [];
    const notice = warning('UserLeftBehind', `Ceph could not be asked to remove its user. Run: ceph auth rm ${user}`);
    return [{ ...setFinalizers(rbdMirrors, mirror, others), events: !isRemoved && status?.user ? [notice] : [] }];
  }
  const message = `Waiting up to ${PATIENCE_SECONDS} s for Ceph to remove the user ${user}.`;
  const deleting = { ...status, phase: 'Deleting' as const, observedGeneration: metadata.generation, message };
  return [
    ...removeSet(daemons?.set),
    ...(status?.phase === 'Deleting' ? [] : [writeStatus(rbdMirrors, mirror, deleting)]),
  ];
}
