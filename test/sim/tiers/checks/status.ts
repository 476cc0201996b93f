import { LABEL } from '../../../../src/api/names.ts';
import { faultOf } from '../../../../src/control/conditions.ts';
import { NOTICED_WITHIN_MS, STALE_MS } from '../past.ts';
import type { TierWorld } from '../world.ts';

const REASON = 'Every wait has a reason in status';

/** Judged whenever Baton writes the status of either set. */
export function checkStatus(world: TierWorld, set): void {
  const { stage } = world;
  const { metadata, spec, status } = set;
  for (const { message } of status.conditions ?? [])
    if (!message || /undefined|NaN/.test(message)) stage.violate(REASON, `"${message}"`);
  if (status.observedGeneration !== metadata.generation) return;

  // Beside the idle ones it needs the newest, the last that worked, and one for each keeper to come back on.
  const idle = status.revisions.filter(({ replicas }) => replicas === 0).length;
  if (idle > (spec.update?.revisionHistoryLimit ?? 3) + 2 + (status.keepers?.length ?? 0))
    stage.violate('History is bounded', `${metadata.name} keeps ${idle} revisions that no member runs`);

  if (faultOf(set, 'UpToDate') || spec.stopped || spec.paused || !world.wasCalmFor(STALE_MS)) return;
  const behind = world
    .livePodsOf(metadata.name)
    .find((pod) => pod.spec.nodeName && pod.metadata.labels[LABEL.revision] !== status.updateRevision);
  if (behind) stage.violate(REASON, `${metadata.name} is said to be up to date, but ${behind.metadata.name} is not`);
}

/** A member that turns clients away for long is never passed over in silence. */
export function watchCandour(world: TierWorld, unmentioned = new Map<string, number>()): void {
  const { stage, broker } = world;
  const isMentioned = (name) =>
    world.setOf(name).status.conditions.some(({ message }) => message.includes(name) || message.includes(' more.'));
  const since = new Map<string, number>();
  for (const { name, isDraining } of world.wasCalmFor(NOTICED_WITHIN_MS) ? broker.servers.values() : []) {
    const isHeld = isDraining && !world.driverOf(name).leave && !world.podOf(name)?.metadata.deletionTimestamp;
    if (!isHeld || isMentioned(name)) continue;
    since.set(name, unmentioned.get(name) ?? stage.clock.now());
    if (stage.clock.now() - since.get(name) > 3000) stage.violate(REASON, `nothing says that ${name} takes no clients`);
  }
  stage.clock.after(1000, () => watchCandour(world, since));
}
