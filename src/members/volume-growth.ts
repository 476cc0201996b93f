/** What status says of the volumes' sizes. A size is a minimum, so a larger volume holds nothing up. */
import { amountOf } from '../api/quantity.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import type { Claim } from '../kube/objects.ts';
import { capacityOf, growthErrorOf, requestOf, volumeOf } from './claims.ts';
import type { Snapshot } from './snapshot.ts';

const GROWING = 'GrowingVolumes';
const FAILED = 'VolumeGrowthFailed';
export const GROWTH_REASONS = [GROWING, FAILED];

interface Sized {
  claim: Claim;
  size: string | number;
}

function boundClaims({ set, members }: Snapshot): Sized[] {
  const claims = members.flatMap((member) => (member.isWanted ? member.claims : []));
  return claims.flatMap((claim) => {
    const template = set.spec.volumeClaimTemplates?.find(({ metadata }) => metadata.name === volumeOf(claim));
    const declared = template?.spec.resources?.requests?.storage;
    const limit = template === set.spec.volumeClaimTemplates?.[0] ? set.spec.storage?.autoGrow?.limit : undefined;
    const request = amountOf(requestOf(claim));
    const hasGrown = request > amountOf(declared ?? 0) && request <= amountOf(limit ?? 0);
    const size = hasGrown ? requestOf(claim) : declared;
    const isStaying = claim.status?.phase === 'Bound' && !claim.metadata.deletionTimestamp;
    return isStaying && size !== undefined ? [{ claim, size }] : [];
  });
}

const awaitsMount = ({ status }: Claim): boolean =>
  status?.conditions?.some(({ type }) => type === 'FileSystemResizePending') ?? false;

function describeGrowth({ claim, size }: Sized): string {
  const error = growthErrorOf(claim);
  const step = awaitsMount(claim) ? 'waits for its node to grow the file system' : 'waits for the storage';
  const state = error === undefined ? step : `cannot grow: ${error.replace(/\.$/, '')}`;
  return `${claim.metadata.name} holds ${capacityOf(claim)} of ${size}, and ${state}.`;
}

export function growthLeft(snapshot: Snapshot): Wait | undefined {
  // A file system grows only while it is mounted, so a stopped set has done all that it can.
  const short = boundClaims(snapshot).filter(
    ({ claim, size }) =>
      amountOf(capacityOf(claim)) < amountOf(size) && !(snapshot.policy.isStopped && awaitsMount(claim)),
  );
  if (short.length === 0) return undefined;
  const hasFailed = short.some(({ claim }) => growthErrorOf(claim) !== undefined);
  return { reason: hasFailed ? FAILED : GROWING, message: short.map(describeGrowth).join(' ') };
}

/** Storage may round a request up, and a request may never have been met. Neither makes a volume larger than was meant. */
export function oversizeOf(snapshot: Snapshot): Wait | undefined {
  const larger = boundClaims(snapshot)
    .filter(({ claim, size }) => Math.min(amountOf(requestOf(claim)), amountOf(capacityOf(claim))) > amountOf(size))
    .map(({ claim, size }) => `${claim.metadata.name} keeps ${capacityOf(claim)} rather than ${size}`);
  if (larger.length === 0) return undefined;
  return {
    reason: 'CannotShrink',
    message: `A volume cannot shrink: ${listOf(larger)}. Only new claims get the smaller size. Write the larger one, or rebuild each member.`,
  };
}
