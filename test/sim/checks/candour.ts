import { faultOf } from '../../../src/control/conditions.ts';
import type { World } from '../world/world.ts';

const HAS_A_REASON = 'Every wait has a reason in status';

/** Long enough to take over the Lease, relist, and hear or give up on every agent. */
const REPORTED_WITHIN_MS = 16_000;

/** Promise 6: while an operator can work, status admits to any outage and any work left, and says why. */
export class Candour {
  readonly #world: World;
  #hiddenSince = new Map<string, number>();

  constructor(world: World) {
    this.#world = world;
  }

  /** To be called every second. */
  sample(canOperatorWork: boolean): void {
    const { stage, cluster, routed, durability, intent } = this.#world;
    const now = stage.clock.now();
    const conditions = cluster?.status?.conditions ?? [];
    const silent = conditions.find(({ reason, message }) => !reason || !message || message.includes('undefined'));
    if (silent) stage.violate(HAS_A_REASON, `${silent.type} says "${silent.message}"`);

    const replicating = this.#world.containers.filter(
      ({ engine }) => engine.mode === 'leader' || engine.inbound,
    ).length;
    const hidden = {
      'an outage':
        cluster && routed.length > 0 && now - durability.lastAcknowledgedAt > 2000 && !faultOf(cluster, 'Available'),
      'a member that is down':
        cluster &&
        replicating < intent.postgres.replicas &&
        !faultOf(cluster, 'Ready') &&
        !faultOf(cluster, 'UpToDate'),
      'a spec that it has not seen': cluster && cluster.status?.observedGeneration !== cluster.metadata.generation,
    };
    for (const [what, isHidden] of Object.entries(hidden)) {
      if (!isHidden || !canOperatorWork) this.#hiddenSince.set(what, now);
      else if (now - this.#hiddenSince.get(what) > REPORTED_WITHIN_MS)
        stage.violate(HAS_A_REASON, `status hides ${what}`);
    }
  }
}
