/**
 * The Operations on an RbdMirror's images. One is ordered only while status lists it, and stays listed until the pod
 * that ran it has let it go. So once a cancelled one is off that list, it changes no image.
 */
import type { ImageVerb, Operation, VerbFields } from '../api/operation.ts';
import { DEFAULT_TIMEOUT_SECONDS, IMAGE_VERBS } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import type { RunningOperation } from '../api/replication.ts';
import { listedAsRunning } from '../control/operations.ts';
import type { Secret } from '../kube/objects.ts';
import type { Job } from '../protocol/mirror.ts';
import type { Admin } from './admin.ts';
import { ordersIn } from './secrets.ts';

function askedBy({ spec }: Operation): ({ verb: ImageVerb } & VerbFields[ImageVerb]) | undefined {
  return IMAGE_VERBS.flatMap((verb) => (spec[verb] ? [{ verb, ...spec[verb] }] : []))[0];
}

export const isForcedPromotion = ({ spec }: Operation): boolean => spec.promote?.force === true;

/** A demotion or a resync that went on after a forced promotion would undo it. */
export function overrides(forced: Operation, other: Operation): boolean {
  const [a, b] = [askedBy(forced), askedBy(other)];
  if (!a || a.pool !== b?.pool || !isForcedPromotion(forced) || isForcedPromotion(other)) return false;
  return !forced.spec.cancel && (!a.images || !b.images || a.images.some((image) => b.images?.includes(image)));
}

const isRunning = ({ status }: Operation): boolean => status?.phase === 'Running';

/** `begun` holds the Operations that have begun and not ended. */
export function jobsOf({ status }: RbdMirror, begun: Operation[]): Job[] {
  return begun.filter(isRunning).flatMap((operation): Job[] => {
    const { metadata, spec } = operation;
    const asked = askedBy(operation);
    const isListed = status?.operations?.some(({ uid }) => uid === metadata.uid);
    if (!asked || !isListed || begun.some((other) => overrides(operation, other))) return [];
    const until =
      Date.parse(operation.status?.startTime ?? '') + (spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    const { verb, pool, images, force = false } = asked;
    return [{ id: metadata.uid ?? '', verb, pool, images, force, until: new Date(until).toISOString() }];
  });
}

export function listedOf(
  { status }: RbdMirror,
  begun: Operation[],
  { report, ordersVersion }: Admin,
  orders: Secret | undefined,
): RunningOperation[] {
  const jobs = [...(ordersIn(orders)?.jobs ?? []), ...(report?.jobs ?? [])];
  const isInDoubt = report !== undefined && ordersVersion !== orders?.metadata.resourceVersion;
  const lingers = ({ metadata: { uid } }: Operation): unknown =>
    status?.operations?.some((listed) => listed.uid === uid) && (isInDoubt || jobs.some(({ id }) => id === uid));
  return listedAsRunning(begun.filter((operation) => isRunning(operation) || lingers(operation)));
}
