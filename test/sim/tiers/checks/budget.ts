import { LABEL } from '../../../../src/api/names.ts';
import type { Past } from '../past.ts';
import { STALE_MS } from '../past.ts';
import type { TierWorld } from '../world.ts';
import { EDGE } from '../names.ts';

const SURGE = 'A stateless set stays within its surge';
const FLOOR = 'Baton does not cause the outage';
const ORDER = 'The oldest member goes first';

const share = (amount, replicas) => (typeof amount === 'number' ? amount : (parseInt(amount, 10) * replicas) / 100);
const surgeOf = ({ replicas, update }) => Math.ceil(share(update?.maxSurge ?? '25%', replicas));

function floorOf(spec): number {
  const unavailable = Math.floor(share(spec.update?.maxUnavailable ?? 0, spec.replicas));
  return spec.replicas - (unavailable === 0 && surgeOf(spec) === 0 ? 1 : unavailable);
}

const numberOf = (name: string) => Number(name.split('-').at(-1));

/** How many stateless members Baton runs, how many it leaves in service, and which it picks to go. */
export class Budget {
  readonly #world: TierWorld;
  readonly #past: Past;
  /** In the order in which Baton last took them up. */
  #revisions: string[] = [];

  constructor(world: TierWorld, past: Past) {
    this.#world = world;
    this.#past = past;
  }

  onCreate(name: string): void {
    const { stage } = this.#world;
    const live = new Set([name, ...this.#world.livePodsOf(EDGE).map(({ metadata }) => metadata.name)]).size;
    const most = Math.max(...this.#past.specsOf(EDGE).map((spec) => spec.replicas + surgeOf(spec)));
    if (live > most) stage.violate(SURGE, `${name} makes ${live} members, of at most ${most}`);
    if (live > this.#world.setNamed(EDGE).spec.replicas) stage.mark('Tiers, surge');
  }

  onRevision(revision: string): void {
    this.#revisions = [...this.#revisions.filter((one) => one !== revision), revision];
  }

  /** `going` are all that Baton has set out to remove, this one among them. */
  onTakenOut(name: string, going: string[], specs = this.#past.specsOf(EDGE)): void {
    if (!this.#past.servesSteadily(name) || specs.some(({ stopped }) => stopped)) return;
    const floor = Math.min(...specs.map(floorOf));
    const rest = this.#past.lateInService.filter((other) => !this.#world.isCore(other) && !going.includes(other));
    if (rest.length < floor)
      this.#world.stage.violate(FLOOR, `${name} was taken out, leaving ${rest.join() || 'nobody'} of ${floor} owed`);
  }

  /** `spared` are going too, or take sessions. Members that were named, or are not available, go out of turn. */
  onPicked(name: string, spared: string[]): void {
    const world = this.#world;
    const isNamed =
      this.#past.specsOf(EDGE).some(({ retire }) => retire?.includes(name)) || world.requests.isOpen('restart');
    const minReadyMs = 1000 * (world.setNamed(EDGE).spec.update?.minReadySeconds ?? 0);
    if (isNamed || !world.wasCalmFor(STALE_MS) || !this.#past.servesSteadily(name, minReadyMs)) return;
    const ageOf = (member) => this.#revisions.indexOf(world.podOf(member).metadata.labels[LABEL.revision]);
    const versionOf = (member) => world.broker.servers.get(member).version;
    // A set whose parent holds it back goes to a version that works, which may be the older.
    const isHeld = world.hasCores && world.setNamed(EDGE).spec.version !== versionOf(name);
    const isBefore = (other) =>
      ageOf(other) === ageOf(name)
        ? numberOf(other) < numberOf(name)
        : ageOf(other) < ageOf(name) &&
          ageOf(name) < this.#revisions.length - 1 &&
          (!isHeld || versionOf(other) === versionOf(name));
    const skipped = world
      .livePodsOf(EDGE)
      .map(({ metadata }) => metadata.name)
      .find((other) => !spared.includes(other) && this.#past.servesSteadily(other) && isBefore(other));
    if (skipped) world.stage.violate(ORDER, `${name} goes before ${skipped}`);
  }
}
