import { Member } from '../../../src/agent/member.ts';
import { Volume } from '../../../src/agent/volume.ts';
import type { Cluster, ComponentSpec } from '../../../src/api/cluster.ts';
import { clusters } from '../../../src/api/cluster.ts';
import { engines } from '../../../src/api/engine.ts';
import type { MemberSet } from '../../../src/api/member-set.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { applicationSecretName, LABEL } from '../../../src/api/names.ts';
import { faultOf, remarksIn } from '../../../src/control/conditions.ts';
import { fieldOf } from '../../../src/control/secrets.ts';
import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import { secrets, services } from '../../../src/kube/kinds.ts';
import { wantedMembers } from '../../../src/members/policy.ts';
import type { Entry } from '../../../src/check/ledger.ts';
import { Durability } from '../checks/durability.ts';
import { Bucket } from './bucket.ts';
import { ModelDriver } from './driver.ts';
import { Engine } from './engine.ts';
import { Kubelet, UNSCHEDULABLE_CPU, UNSTARTABLE_BUFFERS } from './kubelet.ts';
import { Requests } from './requests.ts';
import { Site } from './site.ts';
import type { Stage } from './stage.ts';

export const CLUSTER = { name: 'db', namespace: 'ns' };
export const SET = { name: 'db-postgres', namespace: 'ns' };

const VERSIONS = [
  { version: '15.1', image: 'postgres:15.1' },
  { version: '15.2', image: 'postgres:15.2' },
];
const ENGINE = { ...postgresEngine, spec: { ...postgresEngine.spec, defaultVersion: '15.1', versions: VERSIONS } };

const WRITE_EVERY_MS = { low: 50, high: 900 };

export interface Intent {
  version?: string;
  restartedAt?: string;
  paused?: boolean;
  stopped?: boolean;
  maintenanceWindow?: object;
  postgres: ComponentSpec;
}

/** One Cluster, two operators, seven nodes, and clients that never stop writing. */
export class World extends Site<Engine, ModelDriver> {
  readonly durability: Durability;
  /** What the client that goes through the Service saw, and what those beside each member saw. */
  readonly routed: Entry[] = [];
  readonly direct: Entry[] = [];
  intent: Intent;
  /** Whether it has ever been asked for Async durability. */
  hasOneCopy = false;
  /** Whether it has ever been asked to take all members down at once. */
  mayHalt = false;
  /** The fewest copies of a write that any spec so far has asked for. */
  fewestCopies = Infinity;
  /** Whether it has met a fault that Baton need not recover from. */
  mayStayDown = false;
  readonly bucket = new Bucket();
  #entries = 0;
  #agentRuns = 0;

  constructor(stage: Stage, intent: Intent) {
    super(stage);
    this.intent = intent;
    this.durability = new Durability(this);
    const find = ({ address, host }) => {
      const sandboxes = [...this.kubelet.sandboxes.values()];
      const sandbox =
        sandboxes.find(({ ip }) => ip === address) ?? sandboxes.find(({ name }) => host.startsWith(`${name}.`));
      return sandbox?.container?.engine;
    };
    const neighbourhood = {
      find,
      newEntry: (kind) => `${kind}-${this.#entries++}`,
      onLead: (engine) => this.durability.onLead(engine),
      onAcknowledge: (engine, index, isCopied) => this.durability.onAcknowledge(engine, index, isCopied),
      onDestroy: (engine, source) => this.durability.onDestroy(engine, source),
    };
    this.kubelet = new Kubelet(stage, CLUSTER.namespace, ({ name, uid: podUid, disk, cannotStart }, process) => {
      const engine = new Engine(name, disk, stage, neighbourhood);
      const driver = new ModelDriver(engine, process, cannotStart);
      process.onDeath((isOrderly) => engine.stop(isOrderly));
      const backups = { courier: this.bucket.courierIn(process), agentRun: `run-${this.#agentRuns++}` };
      const started = Volume.open(disk.storeFor(process), driver, stage.random).then(
        (volume) => new Member({ name, podUid, driver, volume, clock: process, log: stage.logger(name), backups }),
      );
      return { engine, driver, started };
    });
    this.requests = new Requests(stage, CLUSTER.namespace, { name: CLUSTER.name });
    stage.api.onWrite(({ kind, after }) => kind === clusters && after && this.#takeUp(after.spec));
    stage.api.create(engines, ENGINE);
    this.createCluster();
    this.startOperators();
    this.#writeSoon();
  }

  get cluster(): Cluster | undefined {
    return this.stage.api.get(clusters, CLUSTER);
  }

  get set(): MemberSet | undefined {
    return this.stage.api.get(memberSets, SET);
  }

  get target() {
    return this.cluster;
  }

  get wanted(): string[] {
    return wantedMembers(SET.name, this.intent.postgres);
  }

  get canScale(): boolean {
    return !this.hasLostADisk;
  }

  get newestImage(): string {
    return VERSIONS.at(-1).image;
  }

  get password(): string | undefined {
    return fieldOf(this.stage.api.get(secrets, { ...SET, name: applicationSecretName(SET.name) }), 'password');
  }

  get repair() {
    const { stopped, postgres } = this.intent;
    const { timezone, shared_buffers: buffers } = postgres.parameters ?? {};
    if (stopped) return { ask: { start: {} }, byHand: () => this.change({ stopped: undefined }) };
    if (postgres.resources?.requests?.cpu === UNSCHEDULABLE_CPU) {
      const ask = { resize: { resources: { requests: { cpu: '2' } } } };
      return { ask, byHand: () => this.change({}, { resources: undefined }) };
    }
    if (timezone === undefined && buffers !== UNSTARTABLE_BUFFERS) {
      const isAsked = remarksIn(this.cluster?.status).some(({ message }) => message.includes('add a member, or'));
      return isAsked ? { ask: { scale: { replicas: 3 } }, byHand: () => this.change({}, { replicas: 3 }) } : undefined;
    }
    const ask = { reconfigure: { reset: ['timezone', 'shared_buffers'] } };
    return { ask, byHand: () => this.change({}, { parameters: undefined }) };
  }

  get record() {
    return this.set?.status?.record;
  }

  /** The leader, or the member that is about to lead or has just stopped. */
  get linchpin() {
    const { record, stage } = this;
    return record?.leader ?? (stage.chance(0.5) ? record?.change.to : record?.change.from);
  }

  /** As its status says, and then as its engines show. */
  get isConverged(): boolean {
    const { cluster } = this;
    if (cluster?.status?.phase !== 'Running' || cluster.status.observedGeneration !== cluster.metadata.generation)
      return false;
    const leader = this.engineOf(this.record?.leader);
    const streams = [...(leader?.outbound ?? [])].filter(({ isOpen }) => isOpen);
    const isReplicating = leader?.mode === 'leader' && streams.length === this.intent.postgres.replicas - 1;
    return isReplicating && leader.disk.stalledUntil < this.stage.clock.now() && !faultOf(cluster, 'UpToDate');
  }

  serves(member: string): boolean {
    return this.leads(member) || this.engineOf(member)?.inbound !== undefined;
  }

  leads(member: string): boolean {
    return this.engineOf(member)?.mode === 'leader';
  }

  get lastWriteAt(): number {
    return this.durability.lastAcknowledgedAt;
  }

  careForStorage(care: object): void {
    this.change({}, { storage: { ...this.intent.postgres.storage, ...care } });
  }

  createCluster(): void {
    const { apiVersion, kind } = clusters;
    this.stage.api.create(clusters, { apiVersion, kind, metadata: CLUSTER, spec: this.#spec() });
  }

  change(intent: Partial<Intent>, postgres: ComponentSpec = {}): void {
    this.intent = { ...this.intent, ...intent, postgres: { ...this.intent.postgres, ...postgres } };
    const { cluster } = this;
    if (cluster)
      this.stage.api.execute({ verb: 'replace', kind: clusters, ...CLUSTER, body: { ...cluster, spec: this.#spec() } });
  }

  #spec() {
    const { postgres, ...rest } = this.intent;
    return { engine: 'postgres', ...rest, components: { postgres } };
  }

  /** An Operation writes the spec too. */
  #takeUp({ engine: _, components: { postgres }, ...rest }): void {
    this.intent = { ...rest, postgres };
    const copies = postgres.durability === 'Required' ? Math.floor(postgres.replicas / 2) + 1 : 1;
    this.fewestCopies = Math.min(this.fewestCopies, copies);
    this.mayHalt ||= rest.stopped || postgres.update?.strategy === 'Parallel';
    this.hasOneCopy ||= postgres.durability === 'Async';
  }

  #writeSoon(): void {
    const { clock, api } = this.stage;
    clock.after(this.stage.between(WRITE_EVERY_MS.low, WRITE_EVERY_MS.high), () => {
      const target = this.engineOf(api.get(services, SET)?.spec.selector?.[LABEL.member]);
      this.#write(target, this.routed);
      // Routing is no fence: some client always has a connection open to a deposed leader.
      for (const { engine } of this.containers)
        if (engine !== target && engine.mode === 'leader') this.#write(engine, this.direct);
      this.#writeSoon();
    });
  }

  #write(engine: Engine | undefined, ledger: Entry[]): void {
    const { clock } = this.stage;
    const [id, sentAt] = [`write-${this.#entries++}`, clock.now()];
    const answer = (outcome) => ledger.push({ id, outcome, sentAt, endedAt: clock.now(), member: engine?.name });
    if (engine) engine.write(id, answer);
    else answer('refused');
  }
}
