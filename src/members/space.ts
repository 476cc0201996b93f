/** Volumes that fill up: the warning, and `autoGrow`. All members hold the same data, so all grow together. */
import { amountOf, sizeOf } from '../api/quantity.ts';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { DISK_PRESSURE, remarksIn } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { capacityOf, growthErrorOf, requestOf } from './claims.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** The warning stays until the lower figure, so that a volume near the line does not keep status changing. */
const FILLING_PERCENT = { from: 80, until: 75 };
const GROWTH = 1.5;
/** Of a claim's capacity. A larger file system is shared, and a smaller one has not followed: neither gains by growth. */
const OWN_SHARE = { least: 0.72, most: 1.5 };
/** Longer than an agent takes to measure a volume that has just grown. */
const MEASURED_MS = 5000;

export const isFull = ({ observation }: MemberView): boolean => observation?.room === 'none';
export const hasRoom = ({ observation }: MemberView): boolean => (observation?.room ?? 'enough') === 'enough';

const usedBy = ({ observation }: MemberView): number => observation?.usedPercent ?? 0;

const declaredSize = ({ set }: Snapshot): number =>
  amountOf(set.spec.volumeClaimTemplates?.[0]?.spec.resources?.requests?.storage ?? 0);

function sizeNeededBy(member: MemberView, limit: number, timers: Timers): number {
  const { claim, observation } = member;
  if (!claim || claim.metadata.deletionTimestamp) return 0;
  const [request, capacity] = [amountOf(requestOf(claim)), amountOf(capacityOf(claim))];
  if (request > capacity) return request > limit ? capacity : request;
  const isSettled = timers.hasLasted(`capacity/${claim.metadata.uid}/${capacity}`, MEASURED_MS);
  const share = (observation?.volumeBytes ?? 0) / capacity;
  const isOwn = share > OWN_SHARE.least && share < OWN_SHARE.most;
  return isSettled && isOwn && usedBy(member) >= FILLING_PERCENT.from ? GROWTH * capacity : request;
}

/** Undefined unless `autoGrow` asks for more than the spec. The claims remember how far they have got. */
export function grownSizeOf(snapshot: Snapshot, timers: Timers): string | undefined {
  const limit = snapshot.set.spec.storage?.autoGrow?.limit;
  if (limit === undefined) return undefined;
  const wanted = snapshot.members.filter(({ isWanted }) => isWanted);
  const needed = Math.max(...wanted.map((member) => sizeNeededBy(member, amountOf(limit), timers)));
  if (Math.min(needed, amountOf(limit)) <= declaredSize(snapshot)) return undefined;
  const asked = wanted
    .flatMap(({ claim }) => (claim ? [requestOf(claim)] : []))
    .find((one) => amountOf(one) === needed);
  const size = asked ?? sizeOf(needed);
  return String(amountOf(size) < amountOf(limit) ? size : limit);
}

function remedyFor({ set }: Snapshot, filling: MemberView[]): string {
  const limit = set.spec.storage?.autoGrow?.limit;
  const claims = filling.flatMap(({ claim }) => claim ?? []);
  // An engine on a full volume may take no command at all.
  const orElse = filling.some(isFull) ? '' : ', or delete data';
  if (limit === undefined || claims.length === 0) return `Raise the size of the volumes${orElse}.`;
  if (claims.some((claim) => growthErrorOf(claim) !== undefined))
    return `The storage does not let them grow: mend that${orElse}.`;
  const reached = claims.map(capacityOf).find((capacity) => amountOf(capacity) >= amountOf(limit));
  return reached ? `Raise storage.autoGrow.limit above ${reached}${orElse}.` : 'autoGrow asks for more.';
}

/** The outages that say only that members are missing, and whose remedies would not help. */
const SYMPTOMS = ['NoQuorum', 'NoLeader', 'NoMemberServes'];

/** The cause behind an outage, if the full volumes alone are enough to bring it about. */
export function whyRoomIsLacking(snapshot: Snapshot, outage: Wait): Wait | undefined {
  const { names, minAvailable } = snapshot.regime.budget(snapshot);
  const full = snapshot.members.filter((member) => names.includes(member.name) && isFull(member));
  if (!SYMPTOMS.includes(outage.reason) || full.length === 0 || names.length - full.length >= minAvailable)
    return undefined;
  const message = `There is no room on the volume of ${listOf(full.map(({ name }) => name))}. ${remedyFor(snapshot, full)}`;
  return { reason: 'DiskFull', message };
}

export function diskPressure(snapshot: Snapshot): Wait | undefined {
  const isShown = remarksIn(snapshot.set.status).some(({ type }) => type === DISK_PRESSURE);
  const line = FILLING_PERCENT[isShown ? 'until' : 'from'];
  const filling = snapshot.members.filter((member) => member.claim && usedBy(member) >= line);
  if (filling.length === 0) return undefined;
  const full = filling.filter(isFull);
  const named = full.length > 0 ? full : filling;
  const which = `${listOf(named.flatMap(({ claim }) => claim?.metadata.name ?? []))} ${named.length > 1 ? 'are' : 'is'}`;
  const remedy = remedyFor(snapshot, named);
  return full.length > 0
    ? { reason: 'VolumeFull', message: `${which} full. ${remedy}` }
    : { reason: 'VolumeFilling', message: `${which} over three quarters full. ${remedy}` };
}
