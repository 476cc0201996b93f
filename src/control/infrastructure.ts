/** The nodes, and which of them can mount each volume. One copy serves every namespace. */
import type { Clock } from '../base/clock.ts';
import { isSameJson } from '../base/json.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import { Cache } from '../kube/cache.ts';
import type { Client } from '../kube/client.ts';
import { nodes, volumes } from '../kube/kinds.ts';
import { selectsNode } from '../kube/node-affinity.ts';
import type { Claim, KubeNode, KubeObject, PersistentVolume, Pod } from '../kube/objects.ts';

/** What autoscalers and cloud providers put on a node that they are about to take away. */
const DRAIN_TAINTS = [
  /^ToBeDeletedByClusterAutoscaler$/,
  /^karpenter\.sh\/disrupt(ed|ion)$/,
  /^cloud\.google\.com\/impending-node-termination$/,
  /^aws-node-termination-handler\//,
];

/** The labels by which storage names one node. */
const ONE_NODE = /hostname|\/node(name)?$/;

export interface Host {
  name: string;
  state: 'ready' | 'draining' | 'down' | 'gone';
  /** Set for a local volume's home that came later than the volume, and so may only be a namesake of its node. */
  newerUid?: string;
}

export interface Whereabouts {
  /** The node that its pod is on. */
  host?: Host;
  /** The nodes that can mount its volumes. Unset if any can. */
  homes?: Host[];
}

function stateOf({ metadata, spec, status }: KubeNode): Host['state'] {
  if (!status?.conditions?.some((one) => one.type === 'Ready' && one.status === 'True')) return 'down';
  const isTainted = spec.taints?.some(({ key }) => DRAIN_TAINTS.some((pattern) => pattern.test(key)));
  return spec.unschedulable || isTainted || metadata.deletionTimestamp ? 'draining' : 'ready';
}

function homesAmong(all: KubeNode[], { metadata, spec }: PersistentVolume): Host[] | undefined {
  const selector = spec.nodeAffinity?.required;
  if (!selector) return undefined;
  const isLocal = selector.nodeSelectorTerms.some((term) =>
    term.matchExpressions?.some(({ key }) => ONE_NODE.test(key)),
  );
  const isNewer = (node: KubeNode): boolean =>
    (node.metadata.creationTimestamp ?? '') > (metadata.creationTimestamp ?? '');
  return all
    .filter((node) => selectsNode(selector, node))
    .map((node) => ({
      name: node.metadata.name,
      state: stateOf(node),
      newerUid: isLocal && isNewer(node) ? node.metadata.uid : undefined,
    }));
}

function identityOf({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, uid, resourceVersion, creationTimestamp } = metadata;
  return { apiVersion, kind, metadata: { name, uid, resourceVersion, creationTimestamp } };
}

function trimNode(node: KubeNode): KubeNode {
  const identity = identityOf(node);
  const { labels, deletionTimestamp } = node.metadata;
  const conditions = node.status?.conditions?.flatMap(({ type, status }) =>
    type === 'Ready' ? [{ type, status }] : [],
  );
  const spec = { unschedulable: node.spec.unschedulable, taints: node.spec.taints };
  return { ...identity, metadata: { ...identity.metadata, labels, deletionTimestamp }, spec, status: { conditions } };
}

const trimVolume = (volume: PersistentVolume): PersistentVolume => ({
  ...identityOf(volume),
  spec: { nodeAffinity: volume.spec.nodeAffinity },
});

export class Infrastructure {
  readonly #nodes: Cache<KubeNode>;
  readonly #volumes: Cache<PersistentVolume>;
  readonly #listeners: ((node: string | undefined) => void)[] = [];
  #homes = new WeakMap<PersistentVolume, Host[] | undefined>();
  #isSynced = false;

  constructor(options: { client: Client; clock: Clock; random: Random; log: Logger }) {
    this.#nodes = new Cache({ ...options, kind: nodes, project: trimNode });
    this.#volumes = new Cache({ ...options, kind: volumes, project: trimVolume });
    const gist = (node: KubeNode | undefined): unknown => node && [stateOf(node), node.metadata.labels];
    this.#nodes.onChange((before, after) => {
      if (!isSameJson(gist(before), gist(after))) this.#announce((after ?? before)?.metadata.name);
    });
    void Promise.all([this.#nodes.synced, this.#volumes.synced]).then(() => {
      this.#isSynced = true;
      this.#announce(undefined);
    });
  }

  run(signal: AbortSignal): Promise<unknown> {
    return Promise.all([this.#nodes, this.#volumes].map((cache) => cache.run(AbortSignal.any([signal]))));
  }

  /** Told which node has changed, or none when all of them have. */
  onChange(listener: (node: string | undefined) => void): void {
    this.#listeners.push(listener);
  }

  /** Nothing is known until the first lists are in, and no failover waits for them. */
  locate(pod: Pod | undefined, claims: Claim[]): Whereabouts {
    if (!this.#isSynced) return {};
    const name = pod?.spec.nodeName;
    const node = name === undefined ? undefined : this.#nodes.get(name);
    const [first, ...others] = claims.map((claim) => this.#homesOf(claim)).filter((homes) => homes !== undefined);
    return {
      host: name === undefined ? undefined : { name, state: node ? stateOf(node) : 'gone' },
      homes: first?.filter((home) => others.every((homes) => homes.some((other) => other.name === home.name))),
    };
  }

  #homesOf({ spec }: Claim): Host[] | undefined {
    const volume = this.#volumes.get(spec.volumeName ?? '');
    if (volume && !this.#homes.has(volume)) this.#homes.set(volume, homesAmong(this.#nodes.all(), volume));
    return volume && this.#homes.get(volume);
  }

  #announce(node: string | undefined): void {
    this.#homes = new WeakMap();
    if (this.#isSynced) for (const listener of this.#listeners) listener(node);
  }
}
