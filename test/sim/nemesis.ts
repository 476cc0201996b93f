import { CONTROL_PLANE_FAULTS } from './faults/control-plane.ts';
import type { Fault } from './faults/fault.ts';
import { HOUSEKEEPING_FAULTS } from './faults/housekeeping.ts';
import { INFRASTRUCTURE_FAULTS } from './faults/infrastructure.ts';
import { API } from './world/network.ts';
import type { Site } from './world/site.ts';

const MAX_FAULTS = 20;

/** One engine's own faults, and the share of runs in which no member or node meets any. */
interface Repertoire {
  harmful: Fault[];
  harmless: Fault[];
  onlyHarmless: number;
}

/** Injects faults at random moments, and by preference in the middle of a change of leader. */
export class Nemesis {
  injected = 0;
  readonly #world: Site;
  /** Each run leaves out about half of the kinds, so that the rest meet each other more often. */
  readonly #urn: Fault[];
  readonly #harmless: Fault[];
  readonly #active = new Map<() => void, Fault>();
  #isStriking = false;
  #last: Fault | undefined;

  constructor(world: Site, { harmful, harmless, onlyHarmless }: Repertoire) {
    this.#world = world;
    this.#harmless = [...CONTROL_PLANE_FAULTS, ...harmless];
    const kinds = [
      ...(world.stage.chance(onlyHarmless) ? [] : [...harmful, ...INFRASTRUCTURE_FAULTS, ...HOUSEKEEPING_FAULTS]),
      ...this.#harmless,
    ];
    this.#urn = kinds.flatMap((fault) => (world.stage.chance(0.5) ? Array(fault.weight).fill(fault) : []));
  }

  get hindersOperator(): boolean {
    const { activeOperator: operator, stage } = this.#world;
    const canWork = operator?.process.isAlive && stage.network.connects(operator.node, API);
    return !canWork || [...this.#active.values()].some((fault) => CONTROL_PLANE_FAULTS.includes(fault));
  }

  get harmsMembers(): boolean {
    return [...this.#active.values()].some((fault) => !this.#harmless.includes(fault));
  }

  start(): void {
    const { stage } = this.#world;
    this.#isStriking = true;
    const again = () => {
      if (!this.#isStriking) return;
      this.#strike();
      stage.clock.after(stage.chance(0.3) ? stage.between(0, 500) : stage.between(1000, 9000), again);
    };
    again();
  }

  onRecordWritten(isNewLeader: boolean): void {
    const { stage } = this.#world;
    // Whatever brought one leader down often takes the next too, while the others are still catching up.
    const last = this.#last;
    if (isNewLeader && stage.chance(0.3)) stage.clock.after(stage.between(200, 2500), () => this.#strike(last));
    if (stage.chance(0.25)) stage.clock.after(stage.between(0, stage.pick([20, 200, 1500])), () => this.#strike());
  }

  healEverything(): void {
    this.#isStriking = false;
    for (const heal of this.#active.keys()) heal();
  }

  #strike(fault = this.#world.stage.pick(this.#urn)): void {
    if (!this.#isStriking || this.injected >= MAX_FAULTS) return;
    const { stage } = this.#world;
    const injection = fault?.inject(this.#world);
    if (!injection) return;
    this.injected++;
    this.#last = fault;
    // Deleting a Cluster stops its leader with no handover.
    this.#world.hasSuffered ||= !this.#harmless.includes(fault) || injection.what.includes('deleted');
    if (!this.#harmless.includes(fault)) this.#world.harmedAt = stage.clock.now();
    stage.note('fault', injection.what);
    if (!injection.heal) return;
    const heal = () => {
      if (!this.#active.delete(heal)) return;
      stage.note('healed', injection.what);
      injection.heal();
    };
    this.#active.set(heal, fault);
    stage.clock.after(stage.between(300, stage.pick([3000, 10_000, 25_000])), heal);
  }
}
