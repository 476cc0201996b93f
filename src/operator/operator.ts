import { AdoptionController } from '../adoptions/controller.ts';
import { OPERATOR_NAME } from '../api/names.ts';
import { DEFAULT_MAX_ROLLOUTS } from '../api/replication.ts';
import { BackupController } from '../backups/controller.ts';
import type { Clock } from '../base/clock.ts';
import { sleep } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import { Turns } from '../base/turns.ts';
import { ClusterController } from '../clusters/controller.ts';
import { Applier } from '../control/applier.ts';
import { Caches } from '../control/caches.ts';
import { Infrastructure } from '../control/infrastructure.ts';
import { Client } from '../kube/client.ts';
import { EventRecorder } from '../kube/events.ts';
import { LeaseElector } from '../kube/lease.ts';
import { Outages } from '../kube/outages.ts';
import type { Transport } from '../kube/transport.ts';
import { MemberSetController } from '../members/controller.ts';
import { RolloutTurns } from '../members/fleet/turns.ts';
import type { Installation } from '../members/installation.ts';
import type { Issuer } from '../members/keyring/renewal.ts';
import type { Dial } from '../members/link.ts';
import { DIALLING } from '../members/links.ts';
import { MirrorController } from '../mirrors/controller.ts';
import { OperationController } from '../operations/controller.ts';
import type { Meter } from './metrics/meter.ts';

/** The Lease only saves work, so it can be short: safety comes from the record. */
const LEASE_MS = 3000;
const CALL_MS = { general: 15_000, leadership: 10_000 };
/** An API server that is busy slows every call alike. So routine writes are few at a time, and give way to failovers. */
const WRITES = { atOnce: 4, turnMs: 500 };
/** When the members really are down, no operator can hear them, and passing the Lease to and fro helps nobody. */
const STEP_ASIDE_EVERY_MS = 20_000;
const OTHER_NAMESPACES_MS = 10_000;

/** All that the operator has from outside. The simulator gives it models instead. */
export interface Surroundings {
  /** Each call gives connections of their own. */
  connect: () => Transport;
  dial: Dial;
  issuer: Issuer;
  newPassword: () => string;
  clock: Clock;
  random: Random;
  log: Logger;
  meter?: Meter;
  identity: string;
  namespace: string;
  /** The namespaces that it serves. With none it serves all. */
  watched?: string[];
  installation: Installation;
  maxRollouts?: number;
  onSynced: () => void;
}

interface Shared {
  client: Client;
  leadershipClient: Client;
  recorder: EventRecorder;
  writes: Turns;
  dialling: Turns;
  infrastructure: Infrastructure;
  rollouts: RolloutTurns;
  outages: Outages;
  onCutOff: (memberSet: string) => void;
}

/** The caches and controllers of one namespace, or of all. None acts before every cache is filled. */
class Scope {
  readonly caches: Caches;
  readonly #memberSets: MemberSetController;
  readonly #controllers: Record<'resume' | 'pause', () => void>[];
  #isSynced = false;
  #isHolder = false;

  constructor(surroundings: Surroundings, shared: Shared, namespace: string | undefined) {
    const { clock, random, log } = surroundings;
    const { client, recorder, writes } = shared;
    const caches = new Caches({ client, namespace, clock, random, log });
    const applier = new Applier(client, caches, recorder, (write) => writes.run(write, 'usual'));
    const leadership = new Applier(shared.leadershipClient, caches, recorder, (write) => writes.run(write, 'now'));
    const common = { ...surroundings, ...shared, caches, applier };
    const memberSets = new MemberSetController({ ...common, appliers: { members: applier, leadership } });
    this.caches = caches;
    this.#memberSets = memberSets;
    this.#controllers = [
      memberSets,
      new ClusterController(common),
      new MirrorController({ ...common, memberSets }),
      new OperationController({ ...common, memberSets }),
      new BackupController({ ...common, memberSets }),
      new AdoptionController({ ...common, memberSets }),
    ];
    surroundings.meter?.follow(caches, () => this.#isHolder && this.#isSynced);
    void caches.synced.then(() => {
      this.#isSynced = true;
      this.follow(this.#isHolder);
    });
  }

  follow(isHolder: boolean): void {
    this.#isHolder = isHolder;
    for (const controller of this.#controllers) controller[isHolder && this.#isSynced ? 'resume' : 'pause']();
  }

  close(): void {
    this.#memberSets.close();
  }
}

/** A namespace that is gone, or closed to the operator, must not hold up the others. */
async function untilSynced(scopes: Scope[], clock: Clock): Promise<void> {
  const lists = scopes.map(({ caches }) => caches.synced);
  const allIn = new AbortController();
  void Promise.all(lists).then(() => allIn.abort());
  await Promise.race(lists);
  await sleep(clock, OTHER_NAMESPACES_MS, allIn.signal);
}

/** Runs until the signal aborts. Without the Lease it stands by, with its caches and its links to the agents warm. */
export async function runOperator(surroundings: Surroundings, signal: AbortSignal): Promise<void> {
  const { connect, clock, random, log, identity, namespace, watched = [] } = surroundings;
  const connected = (timeoutMs: number): Client => new Client({ transport: connect(), clock, timeoutMs });
  const client = connected(CALL_MS.general);

  let steppedAsideAt = -Infinity;
  const shared: Shared = {
    client,
    leadershipClient: connected(CALL_MS.leadership),
    recorder: new EventRecorder({ client, clock, log, component: 'baton' }),
    writes: new Turns(clock, WRITES),
    dialling: new Turns(clock, DIALLING),
    infrastructure: new Infrastructure({ client, clock, random, log }),
    rollouts: new RolloutTurns(surroundings.maxRollouts ?? DEFAULT_MAX_ROLLOUTS),
    outages: new Outages(clock),
    onCutOff(memberSet) {
      if (clock.now() - steppedAsideAt < STEP_ASIDE_EVERY_MS) return;
      steppedAsideAt = clock.now();
      log.warn({ memberSet }, 'too few members answer, so a standby may have the Lease');
      elector.stepAside();
    },
  };
  const scopes = (watched.length > 0 ? watched : [undefined]).map((one) => new Scope(surroundings, shared, one));
  const elector = new LeaseElector({
    client: connected(LEASE_MS),
    clock,
    random,
    log,
    namespace,
    name: OPERATOR_NAME,
    identity,
    durationMs: LEASE_MS,
    outages: shared.outages,
    onChange: (isHolder) => scopes.forEach((scope) => scope.follow(isHolder)),
  });

  log.info({ identity }, 'waiting for the first list of every resource');
  await Promise.race([
    untilSynced(scopes, clock),
    shared.infrastructure.run(signal),
    ...scopes.map(({ caches }) => caches.run(signal)),
  ]);
  if (!signal.aborted) {
    surroundings.onSynced();
    await elector.run(signal);
  }
  for (const scope of scopes) scope.close();
}
