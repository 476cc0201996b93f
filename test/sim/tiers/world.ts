import type { MemberSet } from '../../../src/api/member-set.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { LABEL } from '../../../src/api/names.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { pods } from '../../../src/kube/kinds.ts';
import type { Pod } from '../../../src/kube/objects.ts';
import { wantedMembers } from '../../../src/members/policy.ts';
import { startPeer } from '../group/agent.ts';
import { Consensus } from '../group/consensus.ts';
import { repairOf, templateWith, VOLUMES } from '../group/world.ts';
import { Kubelet } from '../world/kubelet.ts';
import { Requests } from '../world/requests.ts';
import { Site } from '../world/site.ts';
import type { Stage } from '../world/stage.ts';
import { Broker } from './broker.ts';
import { TierConduct } from './conduct.ts';
import { BrokerDriver } from './driver.ts';
import type { Flavour } from './flavours.ts';
import { FLAVOURS } from './flavours.ts';
import { CORE, EDGE, NAMESPACE } from './names.ts';

/** A stateless set, and in most flavours the set of cores that it depends on. */
export class TierWorld extends Site<undefined, BrokerDriver> {
  readonly flavour: Flavour;
  readonly broker: Broker;
  readonly consensus: Consensus;
  readonly conduct: TierConduct;
  /** How the engines misbehave. */
  lies: Record<string, unknown> = {};
  /** When an operator was last kept from seeing or doing its work. */
  hinderedAt = -Infinity;
  /** How many the engines have carried out. */
  rebalances = 0;
  /** The set that Operations are for. */
  readonly #targetName: string;

  constructor(stage: Stage, flavour: Flavour, targetName = EDGE) {
    super(stage);
    this.flavour = flavour;
    this.#targetName = targetName;
    this.consensus = new Consensus(stage);
    this.kubelet = new Kubelet(stage, NAMESPACE, (sandbox, process) =>
      startPeer(stage, sandbox, process, new BrokerDriver(this, sandbox, process)),
    );
    this.broker = new Broker(this);
    this.requests = new Requests(stage, NAMESPACE, { kind: memberSets.kind, name: targetName });
    this.startOperators();
    this.conduct = new TierConduct(this);
  }

  get hasCores(): boolean {
    return 'core' in FLAVOURS[this.flavour];
  }

  get migrates(): boolean {
    return 'migrates' in FLAVOURS[this.flavour];
  }

  get sets(): MemberSet[] {
    return this.stage.api.list(memberSets);
  }

  get set(): MemberSet | undefined {
    return this.setNamed(this.#targetName);
  }

  get target() {
    return this.set;
  }

  /** How the cores' group is driven. */
  get spec() {
    return this.drivingOf(CORE);
  }

  get canScale(): boolean {
    return true;
  }

  get newestImage(): string {
    return 'kv:2';
  }

  get repair() {
    return repairOf(this.set.spec, (change) => this.change(this.#targetName, change));
  }

  get linchpin() {
    const involved = this.sets.flatMap(({ status }) => [
      ...(status?.departures ?? []).flatMap(({ member, recipients }) => [member, member, ...recipients.slice(0, 1)]),
      ...(status?.keepers ?? []).map(({ member }) => member),
    ]);
    return this.stage.pick(involved);
  }

  /** A stateless member is whichever pod is there. */
  get wanted(): string[] {
    if (this.#targetName === CORE) return wantedMembers(CORE, this.set.spec);
    return this.livePodsOf(EDGE).map(({ metadata }) => metadata.name);
  }

  /** As their status says. */
  get isConverged(): boolean {
    return this.sets.every(
      (set) =>
        set.status?.conditions &&
        set.status.observedGeneration === set.metadata.generation &&
        !faultOf(set, 'Ready') &&
        !faultOf(set, 'UpToDate'),
    );
  }

  drivingOf(member: string) {
    return FLAVOURS[this.flavour][this.isCore(member) ? 'core' : 'edge'];
  }

  setNamed(name: string): MemberSet | undefined {
    return this.stage.api.get(memberSets, { name, namespace: NAMESPACE });
  }

  setOf(member: string): MemberSet | undefined {
    return this.setNamed(this.isCore(member) ? CORE : EDGE);
  }

  podsOf(set: string): Pod[] {
    return this.stage.api.list(pods).filter(({ metadata }) => metadata.labels[LABEL.memberSet] === set);
  }

  livePodsOf(set: string): Pod[] {
    return this.podsOf(set).filter(({ metadata }) => !metadata.deletionTimestamp);
  }

  driverOf(member: string): BrokerDriver | undefined {
    return this.kubelet.sandboxes.get(member)?.container?.driver;
  }

  isCore(member: string): boolean {
    return member.startsWith(CORE);
  }

  serves(member: string): boolean {
    return this.broker.accepts(this.broker.servers.get(member));
  }

  leads(member: string): boolean {
    return this.consensus.nodes.get(member)?.believesItLeads === true;
  }

  wasHinderedWithin(durationMs: number): boolean {
    return this.stage.clock.now() - this.hinderedAt < durationMs;
  }

  wasCalmFor(durationMs: number): boolean {
    return this.stage.clock.now() - Math.max(this.harmedAt, this.hinderedAt) >= durationMs;
  }

  createSets(specs: { core?: object; edge?: object }): void {
    const { core, edge } = FLAVOURS[this.flavour];
    const create = (name, spec) => {
      const { apiVersion, kind } = memberSets;
      const common = { replicas: 3, port: 1883, template: templateWith(), version: '1' };
      const metadata = { name, namespace: NAMESPACE };
      this.stage.api.create(memberSets, { apiVersion, kind, metadata, spec: { ...common, ...spec } });
    };
    if (core) create(CORE, { ...core, volumeClaimTemplates: VOLUMES, ...specs.core });
    create(EDGE, { ...edge, dependsOn: core && CORE, ...specs.edge });
  }

  /** Fields of `update` that are left out stay as they are. */
  change(name: string, change): void {
    const set = this.setNamed(name);
    const spec = { ...set.spec, ...change, update: { ...set.spec.update, ...change.update } };
    this.stage.api.execute({ verb: 'replace', kind: memberSets, name, namespace: NAMESPACE, body: { ...set, spec } });
  }

  changeAll(change): void {
    for (const { metadata } of this.sets) this.change(metadata.name, change);
  }
}
