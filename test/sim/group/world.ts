import { traitsOf } from '../../../src/api/drivers.ts';
import type { MemberSet } from '../../../src/api/member-set.ts';
import { memberSets } from '../../../src/api/member-set.ts';
import { faultOf } from '../../../src/control/conditions.ts';
import { policyOf } from '../../../src/members/policy.ts';
import { Kubelet, UNSCHEDULABLE_CPU, UNSTARTABLE_BUFFERS } from '../world/kubelet.ts';
import { Requests } from '../world/requests.ts';
import { Site } from '../world/site.ts';
import type { Stage } from '../world/stage.ts';
import { startPeer } from './agent.ts';
import { GroupConduct } from './conduct.ts';
import { Consensus } from './consensus.ts';
import { GroupDriver } from './driver.ts';

export const GROUP = { name: 'kv', namespace: 'ns' };

const ROLES = [{ name: 'leader', leader: true }, { name: 'follower' }, { name: 'learner', voter: false }];
const declaring = (...names) => ({
  roles: ROLES,
  actions: Object.fromEntries(['roleProbe', 'logSync', ...names].map((name) => [name, { exec: { command: [name] } }])),
});

/** What a spec may say of how its engine is driven. */
export const ABILITIES = {
  'built in': { driver: 'etcd' },
  'every action': declaring('memberList', 'memberJoin', 'promote', 'memberLeave', 'switchover'),
  'no handover': declaring('memberList', 'memberJoin', 'promote', 'memberLeave'),
  'no learners': declaring('memberList', 'memberJoin', 'memberLeave', 'switchover'),
  'fixed members': declaring('switchover'),
  'no roles': {},
};

export const templateWith = (resources?) => ({
  spec: { containers: [{ name: 'engine', image: 'kv', command: ['kv'], resources }] },
});

export const VOLUMES = [{ metadata: { name: 'data' }, spec: { resources: { requests: { storage: '1Gi' } } } }];

export function repairOf({ stopped, template, startupParameters }, change: (spec: object) => void) {
  if (stopped) return { ask: { start: {} }, byHand: () => change({ stopped: false }) };
  if (template.spec.containers[0].resources?.requests?.cpu === UNSCHEDULABLE_CPU) {
    const ask = { resize: { resources: { requests: { cpu: '2' } } } };
    return { ask, byHand: () => change({ template: templateWith() }) };
  }
  if (startupParameters?.buffers !== UNSTARTABLE_BUFFERS) return undefined;
  return {
    ask: { reconfigure: { reset: ['buffers'] } },
    byHand: () => change({ startupParameters: undefined }),
  };
}

/** One MemberSet, written directly, whose engine elects its own leader. */
export class GroupWorld extends Site<undefined, GroupDriver> {
  readonly consensus: Consensus;
  readonly conduct: GroupConduct;
  spec;
  /** How actions misbehave: each hangs, fails or pretends, and probes print garbage or a given report. */
  lies: Record<string, unknown> = {};
  /** Whether a disk was lost while a majority could not spare it. */
  mayStayDown = false;

  constructor(stage: Stage, spec) {
    super(stage);
    this.consensus = new Consensus(stage);
    this.spec = { replicas: 3, port: 2379, template: templateWith(), volumeClaimTemplates: VOLUMES, ...spec };
    this.kubelet = new Kubelet(stage, GROUP.namespace, (sandbox, process) =>
      startPeer(stage, sandbox, process, new GroupDriver(this, sandbox, process)),
    );
    this.requests = new Requests(stage, GROUP.namespace, { kind: memberSets.kind, name: GROUP.name });
    // An Operation writes the spec too.
    stage.api.onWrite(({ kind, after }) => {
      if (kind === memberSets && after?.metadata.namespace === GROUP.namespace) this.spec = after.spec;
    });
    this.create();
    this.startOperators();
    this.conduct = new GroupConduct(this);
  }

  get set(): MemberSet | undefined {
    return this.stage.api.get(memberSets, GROUP);
  }

  get target() {
    return this.set;
  }

  get canScale(): boolean {
    return traitsOf(this.spec).actions.includes('memberLeave');
  }

  get newestImage(): string {
    return 'kv:2';
  }

  get repair() {
    return repairOf(this.spec, (change) => this.change(change));
  }

  get linchpin() {
    const task = this.set?.status?.roster?.task;
    return task && this.stage.chance(0.5) ? task.target : this.consensus.leader?.name;
  }

  get wanted(): string[] {
    return policyOf({ metadata: GROUP, spec: { ...this.spec, paused: false } }).wanted;
  }

  /** As its status says, and then as its engines show. */
  get isConverged(): boolean {
    const { set, consensus } = this;
    if (!set?.status?.conditions || set.status.observedGeneration !== set.metadata.generation) return false;
    const serves = this.wanted.every((name) => consensus.serves(consensus.nodes.get(name)));
    return serves && !faultOf(set, 'Ready') && !faultOf(set, 'UpToDate');
  }

  serves(member: string): boolean {
    const node = this.consensus.nodes.get(member);
    // With no probe, a process that runs is all that Baton can know of.
    return traitsOf(this.spec).roles.length === 0 ? node !== undefined : this.consensus.serves(node);
  }

  leads(member: string): boolean {
    return this.consensus.nodes.get(member)?.believesItLeads === true;
  }

  get lastWriteAt(): number {
    return this.consensus.committedAt;
  }

  careForStorage(storage: object): void {
    this.change({ storage });
  }

  create(): void {
    const { apiVersion, kind } = memberSets;
    this.stage.api.create(memberSets, { apiVersion, kind, metadata: GROUP, spec: this.spec });
  }

  change(spec: object): void {
    this.spec = { ...this.spec, ...spec };
    const { set } = this;
    if (set) this.stage.api.execute({ verb: 'replace', kind: memberSets, ...GROUP, body: { ...set, spec: this.spec } });
  }
}
