/**
 * The Operations on an RbdMirror's images. One is ordered only while status lists it, and stays listed until the pod
 * that ran it has let it go. So once a cancelled one is off that list, it changes no image.
 */
import type { ImageVerb, Operation, VerbFields } from '../api/operation.ts';
import { IMAGE_VERBS } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import type { RunningOperation } from '../api/replication.ts';
import { listedAsRunning } from '../control/operations.ts';
import type { Secret } from '../kube/objects.ts';
import type { Job } from '../protocol/mirror.ts';
import { idOf, JOB_LEASE } from '../protocol/mirror.ts';
import type { Admin } from './admin.ts';
import { ordersIn } from './secrets.ts';

function askedBy({ spec }: Operation): ({ verb: ImageVerb } & VerbFields[ImageVerb]) | undefined {
  return IMAGE_VERBS.flatMap((verb) => (spec[verb] ? [{ verb, ...spec[verb] }] : []))[0];
}

export const isForcedPromotion = ({ spec }: Operation): boolean => spec.promote?.force === true;

/** Whether one has to wait for the other. Those on images wait only for others on the same images. */
export function compete(one: Operation, other: Operation): boolean {
  const [a, b] = [askedBy(one), askedBy(other)];
  if (!a || !b) return !a && !b;
  return a.pool === b.pool && (!a.images || !b.images || a.images.some((image) => b.images?.includes(image)));
}

/** An earlier demotion or resync that went on after a forced promotion would undo it. */
export const overrides = (forced: Operation, earlier: Operation): boolean =>
  isForcedPromotion(forced) && !forced.spec.cancel && !isForcedPromotion(earlier) && compete(forced, earlier);

const isRunning = ({ status }: Operation): boolean => status?.phase === 'Running';

/** `begun` holds the Operations that have begun and not ended. */
export function jobsOf({ status }: RbdMirror, begun: Operation[], date: Date): Job[] {
  return begun.filter(isRunning).flatMap((operation): Job[] => {
    const { metadata } = operation;
    const asked = askedBy(operation);
    const isListed = status?.operations?.some(({ uid }) => uid === metadata.uid);
    if (!asked || !isListed || begun.some((other) => overrides(operation, other))) return [];
    const { verb, pool, images, force = false } = asked;
    const succeeded = operation.status?.members?.filter(({ phase }) => phase === 'Succeeded') ?? [];
    const done = verb === 'resync' ? succeeded.map(({ name }) => idOf(name)) : [];
    return [{ id: metadata.uid ?? '', verb, pool, images, force, done, beat: Math.floor(+date / JOB_LEASE.beatMs) }];
  });
}

export function listedOf(
  { status }: RbdMirror,
  begun: Operation[],
  { actor, report, ordersVersion }: Admin,
  orders: Secret | undefined,
): RunningOperation[] {
  const jobs = [...(ordersIn(orders)?.jobs ?? []), ...(report?.jobs ?? [])];
  const isInDoubt = actor !== undefined && ordersVersion !== orders?.metadata.resourceVersion;
  const lingers = ({ metadata: { uid } }: Operation): unknown =>
    status?.operations?.some((listed) => listed.uid === uid) && (isInDoubt || jobs.some(({ id }) => id === uid));
  return listedAsRunning(begun.filter((operation) => isRunning(operation) || lingers(operation)));
}
