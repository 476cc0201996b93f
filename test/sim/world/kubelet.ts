import type { Supervised } from '../../../src/agent/departure.ts';
import { depart } from '../../../src/agent/departure.ts';
import { followSpace } from '../../../src/agent/space.ts';
import { claimName } from '../../../src/api/names.ts';
import { timeOf } from '../../../src/control/conditions.ts';
import { claims, nodes, pods } from '../../../src/kube/kinds.ts';
import type { Pod } from '../../../src/kube/objects.ts';
import { isPodReady } from '../../../src/members/facts.ts';
import { isWithdrawn } from '../../../src/protocol/messages.ts';
import { ENV } from '../../../src/protocol/pod-layout.ts';
import { Disk } from './disk.ts';
import { API } from './network.ts';
import { NODES, Nodes, zoneOf } from './nodes.ts';
import { Process } from './process.ts';
import { Provisioner } from './provisioner.ts';
import type { Stage } from './stage.ts';

export const UNSCHEDULABLE_CPU = 1000;
export const UNSTARTABLE_BUFFERS = '1TB';

const UNREADY_AFTER_MS = 3000;

/** The real agent, running on the engine model. */
export interface Container<Engine = unknown, Driver = unknown> {
  process: Process;
  engine: Engine;
  driver: Driver;
  member?: Supervised;
}

export interface Sandbox<Engine = unknown, Driver = unknown> {
  name: string;
  uid: string;
  ip: string;
  labels: Record<string, string>;
  disk: Disk;
  image: string;
  resources: Pod['spec']['containers'][0]['resources'];
  startupParameters: Record<string, string>;
  cannotStart: boolean;
  actionImages: string[];
  container?: Container<Engine, Driver>;
  isStopping: boolean;
  isReady: boolean;
  restartAt: number;
}

type Launch<Engine, Driver> = (
  sandbox: Sandbox,
  process: Process,
) => { engine: Engine; driver: Driver; started: Promise<Supervised> };

/** The scheduler and every node's kubelet. A node acts on the API only while it reaches it. */
export class Kubelet<Engine = unknown, Driver = unknown> {
  readonly sandboxes = new Map<string, Sandbox<Engine, Driver>>();
  readonly poweredOff = new Set<string>();
  readonly #stage: Stage;
  readonly #launch: Launch<Engine, Driver>;
  readonly namespace: string;
  readonly #missed = new Set<string>();
  readonly #unplaced = new Set<string>();
  /** By member: the node where a lagging scheduler believes its volume to be, when it next has a new claim. */
  readonly staleHomes = new Map<string, string>();
  readonly nodes: Nodes;
  readonly provisioner: Provisioner;
  #addresses = 0;

  constructor(stage: Stage, namespace: string, launch: Launch<Engine, Driver>) {
    this.#stage = stage;
    this.#launch = launch;
    this.namespace = namespace;
    this.nodes = new Nodes(stage);
    this.provisioner = new Provisioner(stage);
    stage.api.onWrite(({ kind, before, after }) => {
      const isNews = !before || !after || before.metadata.deletionTimestamp !== after.metadata.deletionTimestamp;
      const { name, ownerReferences } = (after ?? before).metadata;
      if (kind === pods && isNews && ownerReferences) this.#syncIn(name, stage.between(20, 500));
      if (kind === nodes) for (const waiting of this.#unplaced) this.#syncIn(waiting, 100);
      if (kind === claims && !before) this.#syncIn(name.replace('data-', ''), 500);
    });
  }

  get disks(): Map<string, Disk> {
    return this.provisioner.disks;
  }

  /** It never returns. Kubernetes notices in time, and puts new volumes elsewhere. */
  lose(node: string): void {
    this.powerOff(node);
    this.nodes.stopReporting(node);
    for (const [name, { disk }] of this.sandboxes) if (disk.node === node) this.sandboxes.delete(name);
  }

  powerOff(node: string): void {
    this.poweredOff.add(node);
    for (const { disk, container } of this.sandboxes.values()) if (disk.node === node) container?.process.kill(false);
    for (const name of this.sandboxes.keys()) this.#missed.add(name);
  }

  powerOn(node: string): void {
    this.poweredOff.delete(node);
    for (const name of this.#missed) if (this.#nodeFor(name) === node) this.#syncIn(name, 500);
  }

  /** Where it runs or is bound, or else where the scheduler would put it. */
  #nodeFor(name: string): string | undefined {
    const bound =
      this.sandboxes.get(name)?.disk.node ??
      this.#stage.api.get(pods, { name, namespace: this.namespace })?.spec.nodeName;
    if (bound !== undefined) return bound;
    const last = this.disks.get(name)?.node;
    if (last === undefined)
      return this.nodes.firstOpen([NODES[Number(name.split('-').at(-1)) % NODES.length]]) ?? this.#emptiest();
    return this.nodes.firstOpen([last, ...(this.provisioner.isZonal ? this.nodes.inZone(zoneOf(last)) : [])]);
  }

  #emptiest(): string | undefined {
    const taken = [...this.disks.values()].map(({ node }) => node);
    return (
      this.nodes.firstOpen(this.nodes.all.filter((node) => !taken.includes(node))) ??
      this.nodes.firstOpen(this.nodes.all)
    );
  }

  #refuse(pod: Pod): void {
    const conditions = [{ type: 'PodScheduled', status: 'False', message: 'no node fits' }];
    this.#stage.api.patchStatus(pods, pod.metadata, { status: { conditions } });
  }

  /** Binds the pod, and gives whether its volume is there to be mounted. */
  #attach(pod: Pod, node: string): boolean {
    const { api, clock } = this.#stage;
    const scheduled = pod.status.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'True');
    const sinceMs = scheduled ? clock.date().getTime() - Date.parse(scheduled.lastTransitionTime) : 0;
    if (sinceMs >= this.provisioner.attachMs) return true;
    if (!scheduled) {
      const conditions = [{ type: 'PodScheduled', status: 'True', lastTransitionTime: timeOf(clock.date()) }];
      api.patch(pods, pod.metadata, { spec: { nodeName: node } });
      api.patchStatus(pods, pod.metadata, { status: { conditions } });
    }
    this.#syncIn(pod.metadata.name, 2000);
    return false;
  }

  #syncIn(name: string, delayMs: number): void {
    this.#stage.clock.after(delayMs, () => this.#sync(name));
  }

  #sync(name: string): void {
    const { api, network, clock } = this.#stage;
    const node = this.#nodeFor(name);
    this.#unplaced.delete(name);
    if (node === undefined) {
      const waiting = api.get(pods, { name, namespace: this.namespace });
      if (waiting) this.#refuse(waiting);
      return void this.#unplaced.add(name);
    }
    if (this.poweredOff.has(node)) return void this.#missed.add(name);
    const sandbox = this.sandboxes.get(name);
    if (sandbox && !sandbox.container && !sandbox.isStopping && clock.now() >= sandbox.restartAt) this.#start(sandbox);
    if (!network.connects(node, API)) return network.atNextHeal(() => this.#syncIn(name, 100));

    const pod = api.get(pods, { name, namespace: this.namespace });
    const isOwn = sandbox && sandbox.uid === pod?.metadata.uid;
    if (sandbox && (!isOwn || pod.metadata.deletionTimestamp)) return this.#terminate(sandbox, isOwn ? pod : undefined);
    if (!pod) return;
    if (pod.metadata.deletionTimestamp) api.remove(pods, pod.metadata, 0);
    else if (!sandbox) this.#admit(pod, node);
    else if (sandbox.isReady !== isPodReady(pod)) {
      api.patchStatus(pods, pod.metadata, {
        status: { conditions: [{ type: 'Ready', status: sandbox.isReady ? 'True' : 'False' }] },
      });
    }
  }

  #admit(pod: Pod, node: string): void {
    const { api } = this.#stage;
    const { name, uid, namespace, labels } = pod.metadata;
    const [{ image, resources, env }] = pod.spec.containers;
    const claim = api.get(claims, { name: claimName(name), namespace });
    const hasClaim = pod.spec.volumes.some(({ persistentVolumeClaim }) => persistentVolumeClaim);
    if ((hasClaim && (!claim || claim.metadata.deletionTimestamp)) || resources?.requests?.cpu === UNSCHEDULABLE_CPU)
      return this.#refuse(pod);
    if (hasClaim && !claim.spec.volumeName && !pod.spec.nodeName) {
      const nodeName = this.staleHomes.get(name);
      if (this.staleHomes.delete(name)) return void api.patch(pods, pod.metadata, { spec: { nodeName } });
      this.provisioner.bind(claim, node);
    } else if (hasClaim && !this.provisioner.isWithinReach(claim, node)) return;
    if (hasClaim && !this.#attach(pod, node)) return;
    if (hasClaim) this.provisioner.mount(claim, node);
    const ip = this.#freeAddress(node);
    const startupParameters = JSON.parse(env.find((variable) => variable.name === ENV.startupParameters).value);
    const sandbox = {
      name,
      uid,
      ip,
      labels,
      disk: hasClaim ? this.disks.get(name) : new Disk(node),
      image,
      resources,
      startupParameters,
      cannotStart: Object.values(startupParameters).includes(UNSTARTABLE_BUFFERS),
      actionImages: env.find((variable) => variable.name === ENV.actionImages).value.split(' '),
      isStopping: false,
      isReady: false,
      restartAt: 0,
    };
    this.sandboxes.set(name, sandbox);
    api.patch(pods, pod.metadata, { spec: { nodeName: node } });
    api.patchStatus(pods, pod.metadata, { status: { phase: 'Running', podIP: ip, conditions: [] } });
    this.#syncIn(name, this.#stage.between(50, 600));
  }

  /** Few addresses, so that they are reused. */
  #freeAddress(node: string): string {
    const taken = [...this.sandboxes.values()].map(({ ip }) => ip);
    let last = this.#addresses++ % 2;
    while (taken.includes(`${node}.${last}`)) last++;
    return `${node}.${last}`;
  }

  #start(sandbox: Sandbox): void {
    const stage = this.#stage;
    const { name, disk } = sandbox;
    const process = new Process(stage.clock, disk.node);
    const { engine, driver, started } = this.#launch(sandbox, process);
    const container: Container = { process, engine, driver };
    sandbox.container = container;
    process.onDeath(() => {
      sandbox.container = undefined;
      sandbox.isReady = false;
      sandbox.restartAt = stage.clock.now() + stage.pick([300, 1000, 10_000]);
      this.#syncIn(name, 100);
      this.#syncIn(name, sandbox.restartAt - stage.clock.now());
    });
    void started.then((member) => {
      followSpace(member.feed, () => disk.space, process);
      container.member = member;
      this.#probeReadiness(sandbox, container);
    });
  }

  #probeReadiness(sandbox: Sandbox, { member: { feed }, process }: Container): void {
    let wasReady = false;
    let cancel: (() => void) | undefined;
    feed.onChange(() => {
      const isReady = feed.current.ready && !isWithdrawn(feed.current);
      if (isReady === wasReady) return;
      wasReady = isReady;
      cancel?.();
      cancel = process.after(wasReady ? this.#stage.between(10, 1000) : UNREADY_AFTER_MS, () => {
        sandbox.isReady = wasReady;
        this.#sync(sandbox.name);
      });
    });
  }

  /** Without its Pod object, which was deleted by force, a container gets two seconds. */
  #terminate(sandbox: Sandbox, pod: Pod | undefined): void {
    const { api, clock } = this.#stage;
    const { name, container } = sandbox;
    if (!container) {
      this.sandboxes.delete(name);
      if (pod) api.remove(pods, pod.metadata, 0);
      else this.#sync(name);
      return;
    }
    const { process, member } = container;
    clock.after(1000 * (pod?.metadata.deletionGracePeriodSeconds ?? 2), () => process.kill());
    if (sandbox.isStopping) return;
    sandbox.isStopping = true;
    if (!member) process.kill();
    else process.deliver(() => void depart(member, process).then(() => process.kill()));
  }
}
