import { memberSets } from '../../../src/api/member-set.ts';
import type { MemberSetSpec } from '../../../src/api/member-set.ts';
import { operations } from '../../../src/api/operation.ts';
import { pods } from '../../../src/kube/kinds.ts';
import type { Server } from './broker.ts';
import type { TierWorld } from './world.ts';

const SAMPLE_MS = 250;
/** What an operator hears can be this old, by its timeouts and the agents'. */
export const NOTICED_WITHIN_MS = 12_000;
/** A cache that lags, or a request that is applied late, can act on what is this old. */
export const STALE_MS = 45_000;

/** The recent past, as the models know it: what the specs were, and who served. */
export class Past {
  /** The pods that somebody other than Baton has deleted, by UID. */
  readonly deletedByOthers = new Set<string>();
  /** When a spec was last edited or taken up, or an Operation began or ended. */
  askedAt = 0;
  readonly #world: TierWorld;
  readonly #replaced: { set: string; spec: MemberSetSpec; at: number }[] = [];
  readonly #service = new Map<string, { server: Server; since: number; until: number }>();

  constructor(world: TierWorld) {
    this.#world = world;
    const { api, clock } = world.stage;
    api.onWrite(({ kind, before, after, actor }) => {
      if (!before) return;
      const { name, uid, generation, deletionTimestamp } = before.metadata;
      const isResized = before.status?.accepted?.replicas !== after?.status?.accepted?.replicas;
      if (kind === memberSets && (generation !== after?.metadata.generation || isResized))
        this.#replaced.push({ set: name, spec: inForce(before), at: clock.now() });
      const isOtherWork = before.status?.operations?.[0].uid !== after?.status?.operations?.[0].uid;
      const isTakenUp = before.status?.observedGeneration !== after?.status?.observedGeneration;
      const isAsked = kind === memberSets && (generation !== after?.metadata.generation || isTakenUp || isOtherWork);
      if (isAsked || (kind === operations && before.status?.phase !== after?.status?.phase)) this.askedAt = clock.now();
      const server = kind === pods && world.broker.servers.get(name);
      if (server) this.#note(server);
      if (kind !== pods || deletionTimestamp || (after && !after.metadata.deletionTimestamp)) return;
      if (actor?.startsWith('operator')) this.#service.delete(name);
      else this.deletedByOthers.add(uid);
    });
    this.#sample();
  }

  /** Those that an operator may be acting on. */
  specsOf(set: string, withinMs = this.#world.wasHinderedWithin(STALE_MS) ? STALE_MS : 1000): MemberSetSpec[] {
    const since = this.#world.stage.clock.now() - withinMs;
    const recent = this.#replaced.filter((one) => one.set === set && one.at >= since).map(({ spec }) => spec);
    const current = this.#world.setNamed(set);
    return current ? [...recent, inForce(current)] : recent;
  }

  /** Whether it has been asked to take all its members down at once. */
  mayHalt(set: string, withinMs?: number): boolean {
    return this.specsOf(set, withinMs).some(({ stopped, update }) => stopped || update?.strategy === 'Parallel');
  }

  /** For long enough that every operator knows, and it still does. */
  servesSteadily(name: string, extraMs = 0): boolean {
    const { server, since } = this.#service.get(name) ?? {};
    const knownAfterMs = this.#world.wasCalmFor(STALE_MS) ? 1000 : NOTICED_WITHIN_MS;
    return server && this.#takesClients(server) && this.#world.stage.clock.now() - since > knownAfterMs + extraMs;
  }

  /** Those that take clients, and those that a fault has stopped too lately for an operator to know. */
  get lateInService(): string[] {
    const { stage, broker } = this.#world;
    for (const server of broker.servers.values()) this.#note(server);
    const since = stage.clock.now() - NOTICED_WITHIN_MS;
    const lately = [...this.#service].flatMap(([name, { until }]) => (until >= since ? [name] : []));
    // One can fall silent between its last probe and the kubelet's first.
    const isUnnoticed = (server) =>
      this.#world.driverOf(server.name)?.isSilent && broker.isEndpoint(server) && !this.#isWithdrawn(server);
    return [...new Set([...lately, ...[...broker.servers.values()].filter(isUnnoticed).map(({ name }) => name)])];
  }

  versionOf(name: string): string | undefined {
    return this.#service.get(name)?.server.version;
  }

  #takesClients(server: Server): boolean {
    const { broker } = this.#world;
    const driver = this.#world.driverOf(server.name);
    const isUp = driver?.server === server && !driver.isSilent && broker.accepts(server);
    return isUp && broker.isEndpoint(server) && !this.#isWithdrawn(server);
  }

  #isWithdrawn({ sandbox }: Server): boolean {
    return sandbox.container?.member?.feed.current.clearance?.drain !== undefined;
  }

  #note(server: Server): void {
    const now = this.#world.stage.clock.now();
    const last = this.#service.get(server.name);
    if (this.#isWithdrawn(server) && !this.deletedByOthers.has(server.sandbox.uid)) this.#service.delete(server.name);
    if (!this.#takesClients(server)) return;
    const isUnbroken = last?.server === server && now - last.until <= SAMPLE_MS;
    this.#service.set(server.name, { server, since: isUnbroken ? last.since : now, until: now });
  }

  #sample(): void {
    this.#world.stage.clock.after(SAMPLE_MS, () => this.#sample());
    for (const server of this.#world.broker.servers.values()) this.#note(server);
  }
}

/** A pause holds the size, and a stop, where Baton last found them. */
function inForce({ spec, status }): MemberSetSpec {
  return spec.paused ? { ...spec, stopped: undefined, ...status?.accepted } : spec;
}
