/**
 * Stands in for the scheduler, the provisioner and three kubelets, with the API writes that those would make. A pod of
 * Baton's gets an agent and is Ready when that says so. Any other is Ready at once.
 */
import { execFileSync } from 'node:child_process';
import { keyringName, LABEL } from '../../../src/api/names.ts';
import { systemClock } from '../../../src/base/clock.ts';
import { Cache } from '../../../src/kube/cache.ts';
import type { Client } from '../../../src/kube/client.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import { claims, pods, secrets } from '../../../src/kube/kinds.ts';
import type { Claim, KubeObject, Pod, Secret } from '../../../src/kube/objects.ts';
import { keyOf } from '../../../src/kube/objects.ts';
import { WorkQueue } from '../../../src/kube/queue.ts';
import { isPodReady } from '../../../src/members/facts.ts';
import type { Agent, Agents } from './agents.ts';
import { silent } from './agents.ts';
import { keyTo } from './namespaces.ts';

const NODES = [0, 1, 2];
/** Three failed probes, a second apart. */
const UNREADY_AFTER_MS = 3000;

const bindings: Kind<KubeObject & { target: object }> = {
  apiVersion: 'v1',
  kind: 'Binding',
  plural: 'bindings',
  namespaced: true,
};

interface Sandbox {
  node: number;
  address: string;
  agent?: Agent;
  unreadySince: number;
}

/** Every address of a node's range is one of this network namespace's own. */
const route = (verb: string, node: number): unknown =>
  execFileSync('ip', ['route', verb, 'local', `10.${100 + node}.0.0/16`, 'dev', 'lo']);

/** The sum of the numbers in its name spreads each set's members, and the sets' first leaders, over the nodes. */
const nodeFor = (name: string): number =>
  (name.match(/\d+/g) ?? []).reduce((sum, part) => sum + Number(part), 0) % NODES.length;

export function watch<T extends KubeObject>(client: Client, kind: Kind<T>, project?: (object: T) => T): Cache<T> {
  const cache = new Cache<T>({ client, kind, clock: systemClock, random: Math.random, log: silent, project });
  void cache.run(new AbortController().signal);
  return cache;
}

export class Nodes {
  readonly pods: Cache<Pod>;
  readonly #client: Client;
  readonly #agents: Agents;
  readonly #secrets: Cache<Secret>;
  readonly #queue: WorkQueue;
  readonly #sandboxes = new Map<string | undefined, Sandbox>();
  readonly #lost = new Set<number>();
  #addresses = 0;

  constructor(client: Client, agents: Agents) {
    this.#client = client;
    this.#agents = agents;
    for (const node of NODES) route('add', node);
    this.#secrets = watch(client, secrets);
    this.pods = watch(client, pods, (pod) => ({ ...pod, spec: { containers: [], nodeName: pod.spec.nodeName } }));
    this.#queue = this.#work(this.pods, (pod) => this.#tendPod(pod));
    this.#work(watch(client, claims), (claim) => this.#bind(claim));
  }

  sandboxOf(name: string): Readonly<Sandbox> | undefined {
    return this.#sandboxes.get(this.pods.get(keyTo(name))?.metadata.uid);
  }

  /** Nothing more comes from it, not even the end of a connection. */
  lose(node: number): void {
    route('delete', node);
    this.#lost.add(node);
    for (const sandbox of this.#sandboxes.values()) {
      if (sandbox.node !== node) continue;
      sandbox.agent?.engine.cutOff();
      void sandbox.agent?.kill();
      sandbox.agent = undefined;
    }
  }

  restore(node: number): void {
    route('add', node);
    this.#lost.delete(node);
    for (const pod of this.pods.all()) this.#queue.add(keyOf(pod));
  }

  #work<T extends KubeObject>(cache: Cache<T>, tend: (object: T) => Promise<{ againInMs: number } | void>): WorkQueue {
    const reconcile = async (key: string): Promise<{ againInMs: number } | undefined> => {
      const object = cache.get(key);
      return (object && (await tend(object))) ?? undefined;
    };
    const queue = new WorkQueue({
      name: 'nodes',
      clock: systemClock,
      log: silent,
      concurrency: 16,
      maxBackoffMs: 1000,
      reconcile,
    });
    cache.onChange((_, after) => after && queue.add(keyOf(after)));
    queue.resume();
    return queue;
  }

  async #bind({ metadata, spec }: Claim): Promise<void> {
    if (spec.volumeName !== undefined) return;
    await this.#client.patch(claims, metadata, { spec: { volumeName: metadata.uid } });
    await this.#client.patchStatus(claims, metadata, {
      status: { phase: 'Bound', capacity: spec.resources?.requests },
    });
  }

  async #tendPod(pod: Pod): Promise<{ againInMs: number } | void> {
    const { metadata, status } = pod;
    const sandbox = this.#sandboxes.get(metadata.uid) ?? (await this.#schedule(pod));
    if (this.#lost.has(sandbox.node)) return;
    if (metadata.deletionTimestamp) return this.#stop(pod, sandbox);
    const set = metadata.labels?.[LABEL.memberSet];
    if (set !== undefined && !sandbox.agent) await this.#startAgent(pod, sandbox, set);
    const isUp = sandbox.agent?.member.feed.current.ready ?? true;
    if (isUp || isPodReady(pod))
      sandbox.unreadySince = isUp ? Infinity : Math.min(sandbox.unreadySince, performance.now());
    const graceMs = sandbox.unreadySince + UNREADY_AFTER_MS - performance.now();
    if (!isUp && isPodReady(pod) && graceMs > 0) return { againInMs: graceMs };
    if (status?.podIP && isUp === isPodReady(pod)) return;
    const conditions = [
      { type: 'Ready', status: isUp ? 'True' : 'False', lastTransitionTime: new Date().toISOString() },
    ];
    const running = { phase: 'Running', podIP: sandbox.address, podIPs: [{ ip: sandbox.address }], conditions };
    this.pods.remember(
      await this.#client.patchStatus(pods, metadata, { metadata: { uid: metadata.uid }, status: running }),
    );
  }

  async #schedule({ metadata: { name, namespace, uid } }: Pod): Promise<Sandbox> {
    const node = nodeFor(name);
    const target = { kind: 'Node', name: `n${node}` };
    await this.#client.create(bindings, { apiVersion: 'v1', kind: 'Binding', metadata: { name, namespace }, target });
    const number = ++this.#addresses;
    const sandbox = {
      node,
      address: `10.${100 + node}.${Math.floor(number / 250)}.${(number % 250) + 1}`,
      unreadySince: 0,
    };
    this.#sandboxes.set(uid, sandbox);
    return sandbox;
  }

  async #startAgent(pod: Pod, sandbox: Sandbox, set: string): Promise<void> {
    const keyring = this.#secrets.get(keyTo(keyringName(set)));
    if (!keyring) throw new Error(`${set} has no keyring yet`);
    const agent = await this.#agents.start(pod, sandbox.address, keyring);
    let wasReady = false;
    agent.member.feed.onChange(() => {
      if (wasReady !== agent.member.feed.current.ready) this.#queue.add(keyOf(pod));
      wasReady = agent.member.feed.current.ready;
    });
    sandbox.agent = agent;
  }

  async #stop({ metadata }: Pod, sandbox: Sandbox): Promise<void> {
    await sandbox.agent?.depart();
    sandbox.agent = undefined;
    await this.#client.remove(pods, metadata, { uid: metadata.uid, gracePeriodSeconds: 0 });
  }
}
