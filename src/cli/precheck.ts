/** Refuses an Operation before it exists, but only where the operator is sure to refuse it too. */
import type { Operation } from '../api/operation.ts';
import { faultOf } from '../control/conditions.ts';
import { Failure, orFailure } from '../operations/failure.ts';
import type { Review } from '../operations/review.ts';
import { isPassing } from './api.ts';
import type { Api } from './api.ts';
import { loadLive } from './live.ts';
import type { Live } from './live.ts';
import { reviewNow } from './preview.ts';
import { loadTarget } from './target.ts';
import type { Target } from './target.ts';

export interface Outlook {
  live: Live;
  /** Unset where too little can be seen. A Failure is one that the operator may not share. */
  verdict?: Review | Failure;
}

/** The stored objects settle these, whatever the agents say. */
const FROM_OBJECTS = [
  'UnknownComponent',
  'UnknownMember',
  'UnknownVolume',
  'InvalidParameter',
  'InvalidVersion',
  'InvalidSpec',
  'VolumeWouldShrink',
  'NothingAsked',
  'Owned',
  'Unsupported',
  'TargetStopped',
];

/** Until the operator has taken an edit up, the sets do not show the members that it adds. */
function isSettled({ cluster, mirror, sets }: Target): boolean {
  return [cluster ?? [], mirror ?? [], sets]
    .flat()
    .every(
      (one) =>
        one.status?.observedGeneration === one.metadata.generation && faultOf(one, 'UpToDate')?.reason !== 'Applying',
    );
}

async function look(api: Api, operation: Operation, target: Target): Promise<Outlook & { refusal?: Failure }> {
  const live = await loadLive(api, target);
  const verdict = orFailure(() => reviewNow(operation, live));
  const seen = { live, verdict: live.blindness ? undefined : verdict };
  if (!(verdict instanceof Failure) || !isSettled(target)) return seen;
  // The operator may hear an agent that does not answer through the API server.
  const isSure = FROM_OBJECTS.includes(verdict.reason)
    ? !live.unlisted.some((kind) => kind === 'Operations' || kind === 'Engines')
    : !live.blindness && [...live.readings.values()].every(({ silence }) => !silence);
  return isSure ? { ...seen, refusal: verdict } : seen;
}

/** It throws the Failure. Undefined if the API server could not be read just now, which is no reason to hold it up. */
export async function precheck(api: Api, operation: Operation, target: Target): Promise<Outlook | undefined> {
  try {
    const first = await look(api, operation, target);
    if (!first.refusal) return first;
    // The objects were read one after another, and an Operation ahead may have ended in between.
    const second = await look(api, operation, await loadTarget(api, target));
    if (second.refusal) throw second.refusal;
    return second;
  } catch (error) {
    if (isPassing(error)) return undefined;
    throw error;
  }
}
