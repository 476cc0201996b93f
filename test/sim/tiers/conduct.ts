import { memberSets } from '../../../src/api/member-set.ts';
import { LABEL } from '../../../src/api/names.ts';
import { pods } from '../../../src/kube/kinds.ts';
import type { ApiRequest } from '../../../src/kube/transport.ts';
import { revisionOf } from '../../../src/members/revision.ts';
import { markStatus } from './branches.ts';
import type { Server } from './broker.ts';
import { Budget } from './checks/budget.ts';
import { checkCoresLeft, checkInterlock, checkVeto } from './checks/cores.ts';
import { Sessions } from './checks/sessions.ts';
import { checkStatus, watchCandour } from './checks/status.ts';
import { Past, STALE_MS } from './past.ts';
import type { TierWorld } from './world.ts';
import { EDGE } from './names.ts';

/** Far more than creating both sets takes. */
const MAX_WRITES_A_SECOND = 150;

/** Brings each check to the moment that it judges: the operator's requests and writes, and the agents' actions. */
export class TierConduct {
  writes = 0;
  /** What the operator has done to pods, in order: `+name` or `-name`. */
  readonly steps: string[] = [];
  readonly sessions: Sessions;
  readonly #world: TierWorld;
  readonly #past: Past;
  readonly #budget: Budget;
  /** The pods that have ever been listed as departing, by UID. */
  readonly #announced = new Set<string>();
  #burst = { since: 0, writes: 0 };

  constructor(world: TierWorld) {
    this.#world = world;
    this.#past = new Past(world);
    this.#budget = new Budget(world, this.#past);
    this.sessions = new Sessions(world, this.#past);
    watchCandour(world);
    world.stage.api.onWrite((write) => this.#onWrite(write));
    for (const operator of world.operators) operator.onRequest = (request) => this.#onRequest(request);
  }

  onAction(action: string, _runner: string, target: string): void {
    const server = this.#world.broker.servers.get(target);
    if (action === 'memberLeave' && server) this.#onTakenDown(server, 'removed', true);
  }

  /** A request that lands late can stop a member that has been spared since. */
  onStop(server: Server): void {
    const isPlanned = !this.#past.deletedByOthers.has(server.sandbox.uid);
    if (isPlanned && this.#world.wasCalmFor(STALE_MS)) this.sessions.onTakenDown(server, 'stopped');
  }

  #onTakenDown(server: Server, verb: string, isForGood: boolean): void {
    if (this.#past.deletedByOthers.has(server.sandbox.uid)) return;
    this.sessions.onTakenDown(server, verb);
    if (!server.isCore) return;
    checkVeto(this.#world, this.#past, server, isForGood);
    checkInterlock(this.#world, this.#past, server);
  }

  #onRequest({ verb, kind, name, uid }: ApiRequest): void {
    if (kind !== pods || (verb !== 'evict' && verb !== 'delete')) return;
    const server = this.#world.broker.servers.get(name);
    if (server?.sandbox.uid !== uid || this.#world.podOf(name)?.metadata.deletionTimestamp) return;
    this.#onTakenDown(server, 'taken down', false);
    if (!server.isCore && !this.#announced.has(uid)) this.#budget.onTakenOut(name, [name]);
  }

  #onWrite({ kind, before, after, actor }): void {
    if (!actor?.startsWith('operator') || kind.plural === 'leases') return;
    this.writes++;
    this.#checkPace();
    if (kind === memberSets && before && after?.status) this.#onStatus(before.status ?? {}, after);
    if (kind !== pods) return;
    if (!before) this.#onCreated(after);
    else if (!before.metadata.deletionTimestamp && (!after || after.metadata.deletionTimestamp))
      this.#onRemoved(before);
  }

  #checkPace(): void {
    const { stage } = this.#world;
    const now = stage.clock.now();
    // Two operators that hear different members overwrite each other's status.
    if (now - this.#burst.since > 1000 || this.#world.wasHinderedWithin(1000))
      this.#burst = { since: now, writes: this.writes };
    if (this.writes - this.#burst.writes > MAX_WRITES_A_SECOND) stage.violate('Quiet at rest', 'the operator spins');
  }

  #onCreated({ metadata: { name, labels } }): void {
    const world = this.#world;
    this.steps.push(`+${name}`);
    world.stage.note('operator', `creates ${name} on version ${labels[LABEL.version]}, ${labels[LABEL.revision]}`);
    if (labels[LABEL.revision] !== revisionOf(world.setOf(name).spec))
      world.stage.mark('Tiers, pod returns on an earlier revision');
    if (!world.isCore(name)) this.#budget.onCreate(name);
  }

  #onRemoved({ metadata: { name } }): void {
    this.steps.push(`-${name}`);
    this.#world.stage.note('operator', `removes ${name}`);
  }

  #onStatus(before, set): void {
    const world = this.#world;
    const { metadata, status } = set;
    const [earlier, departures] = [before.departures ?? [], status.departures ?? []];
    markStatus(world.stage, metadata.name, before, status);
    checkStatus(world, set);
    this.sessions.onDepartures(earlier, departures);
    if (metadata.name === EDGE) this.#budget.onRevision(status.updateRevision);
    const going = departures.map(({ member }) => member);
    const receiving = [...earlier, ...departures].flatMap(({ recipients }) => recipients);
    for (const { member, podUid } of departures) {
      if (earlier.some((one) => one.podUid === podUid)) continue;
      this.#announced.add(podUid);
      if (this.#past.deletedByOthers.has(podUid)) world.stage.mark('Tiers, deleted pod is drained');
      const { feed } = world.kubelet.sandboxes.get(member)?.container?.member ?? {};
      if (feed?.current.isSpent) world.stage.mark('Tiers, spent member is replaced');
      if (world.isCore(member)) {
        checkCoresLeft(world, this.#past, member, going);
        continue;
      }
      // Status changes by compare-and-swap, so this was decided on the spec as it is.
      this.#budget.onTakenOut(member, going, this.#past.specsOf(EDGE, 0));
      this.#budget.onPicked(member, [...going, ...receiving]);
    }
  }
}
