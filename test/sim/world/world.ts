import type { Cluster, ComponentSpec } from '../../../src/api/cluster.ts';
import { clusters } from '../../../src/api/cluster.ts';
import { engines } from '../../../src/api/engine.ts';
import type { MemberSet } from '../../../src/api/member-set.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import { leases, services } from '../../../src/kube/kinds.ts';
import { LEASE_NAME } from '../../../src/operator/operator.ts';
import type { Entry } from '../../../tools/ledger/ledger.ts';
import { Durability } from '../checks/durability.ts';
import type { Engine } from './engine.ts';
import type { Container } from './kubelet.ts';
import { Kubelet, NODES } from './kubelet.ts';
import { OperatorPod } from './operator-pod.ts';
import type { Stage } from './stage.ts';

export const CLUSTER = { name: 'db', namespace: 'ns' };
export const SET = { name: 'db-postgres', namespace: 'ns' };

const WRITE_EVERY_MS = { low: 50, high: 900 };

export interface Intent {
  restartedAt?: string;
  postgres: ComponentSpec;
}

/** One Cluster, two operators, five nodes, and clients that never stop writing. */
export class World {
  readonly stage: Stage;
  readonly kubelet: Kubelet;
  readonly operators: OperatorPod[];
  readonly durability: Durability;
  /** What the client that goes through the Service saw, and what those beside each member saw. */
  readonly routed: Entry[] = [];
  readonly direct: Entry[] = [];
  intent: Intent;
  hasLostADisk = false;
  /** Whether it has ever been asked for Async durability. */
  hasOneCopy = false;
  /** The fewest copies of a write that any spec so far has asked for. */
  fewestCopies = Infinity;
  /** Whether a member or a node has met a fault, and whether one that Baton need not recover from. */
  hasSuffered = false;
  mayStayDown = false;
  #entries = 0;

  constructor(stage: Stage, intent: Intent) {
    this.stage = stage;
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
    this.kubelet = new Kubelet(stage, neighbourhood, CLUSTER.namespace);
    stage.api.create(engines, postgresEngine);
    this.createCluster();
    const first = stage.between(0, 2);
    this.operators = ['a', 'b'].map(
      (id, index) => new OperatorPod(`operator-${id}`, NODES[first + index], stage, this.kubelet),
    );
    this.#writeSoon();
  }

  get cluster(): Cluster | undefined {
    return this.stage.api.get(clusters, CLUSTER);
  }

  get set(): MemberSet | undefined {
    return this.stage.api.get(memberSets, SET);
  }

  get record() {
    return this.set?.status?.record;
  }

  get containers(): Container[] {
    return [...this.kubelet.sandboxes.values()].flatMap(({ container }) => container ?? []);
  }

  get activeOperator(): OperatorPod | undefined {
    const holder = this.stage.api.get(leases, { name: LEASE_NAME, namespace: 'baton-system' })?.spec?.holderIdentity;
    return this.operators.find(({ name }) => name === holder);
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

  engineOf(member: string | undefined): Engine | undefined {
    return this.kubelet.sandboxes.get(member)?.container?.engine;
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
    const { restartedAt, postgres } = this.intent;
    const copies = postgres.durability === 'Required' ? Math.floor(postgres.replicas / 2) + 1 : 1;
    this.fewestCopies = Math.min(this.fewestCopies, copies);
    this.hasOneCopy ||= postgres.durability === 'Async';
    return { engine: 'postgres', restartedAt, components: { postgres } };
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
