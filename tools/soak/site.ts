/** What a soak runs on: a Cluster of each engine on four nodes, and a fifth node that no fault touches. */
import { waitFor } from '../../src/check/waiting.ts';
import { OPERATOR_NAME } from '../../src/api/names.ts';
import type { Writer } from '../../src/check/writer.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { leases, pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { addNode } from '../lab/lab.ts';
import { api, kubectl, nodeOf } from '../testbed/api.ts';
import { Database } from '../testbed/database.ts';
import { nodeNumbers, spare, SPARED_TAINT } from '../testbed/nodes.ts';
import { readyOperators } from '../testbed/operators.ts';

const WRITE_EVERY_MS = 100;
/** Longer than the kubelet's longest back-off. */
const RECOVERS_WITHIN_MS = 420_000;
const STORAGE = { onNodeLoss: 'Rebuild', rebuildAfterSeconds: 20 } as const;

interface Kind {
  component?: string;
  tier?: string;
  /** Whether the engine promises no write that it acknowledged just before a member failed. */
  losesAtFailures?: boolean;
}

export const ENGINES: Record<string, Kind> = {
  postgres: {},
  valkey: { losesAtFailures: true },
  etcd: {},
  nats: { component: 'core', tier: 'leaf' },
  emqx: { component: 'core', tier: 'replicant', losesAtFailures: true },
  zookeeper: {},
};

export interface Subject extends Kind {
  name: string;
  database: Database;
  writer: Writer;
}

export interface Site {
  subjects: Subject[];
  /** On the spared node. It meets only switchovers, so its agents live as long as the soak, and would show a leak. */
  elder: Subject;
  nodes: number[];
  sparedNode: number;
}

export async function untilWell({ name, database, writer }: Subject): Promise<void> {
  const isWell = async (): Promise<boolean> => {
    const cluster = await database.cluster();
    const isSeen = cluster?.status?.observedGeneration === cluster?.metadata.generation;
    const isWriting = writer.entries.slice(-5).every(({ outcome }) => outcome === 'acknowledged');
    const arePodsUp = (await database.pods()).every(({ metadata }) => !metadata.deletionTimestamp);
    return isSeen && cluster?.status?.phase === 'Running' && !faultOf(cluster, 'UpToDate') && isWriting && arePodsUp;
  };
  const explain = async (): Promise<string> =>
    `${(await database.cluster())?.status?.message ?? ''} Its last write: ${JSON.stringify(writer.entries.at(-1))}`;
  await waitFor(`${name} to recover`, isWell, { everyMs: 500, timeoutMs: RECOVERS_WITHIN_MS, explain });
}

/** Gives that operator, which is on the spared node or is not. */
export async function giveLease(site: Pick<Site, 'sparedNode'>, to: 'elder' | 'other'): Promise<Pod> {
  const pod = (await readyOperators()).find((one) => (nodeOf(one) === site.sparedNode) === (to === 'elder'));
  if (!pod) throw new Error('One operator has to be on the spared node, and one elsewhere.');
  const { name, namespace } = pod.metadata;
  await api().patch(leases, { namespace, name: OPERATOR_NAME }, { spec: { holderIdentity: name } });
  return pod;
}

async function moveAnOperatorTo(others: number[]): Promise<void> {
  const names = others.map((node) => `n${node}`);
  const [pod] = await readyOperators();
  await kubectl(['cordon', ...names]);
  if (pod) await api().remove(pods, pod.metadata);
  await readyOperators();
  await kubectl(['uncordon', ...names]);
}

export async function prepare(engines: string[], lifetimeMs: number, say: (step: string) => void): Promise<Site> {
  say('Adding two nodes');
  await addNode();
  const nodes = await nodeNumbers();
  const sparedNode = await addNode();
  await moveAnOperatorTo(nodes);
  await spare(sparedNode);

  const start = async (name: string, engine: string, spec: object): Promise<Subject> => {
    const kind = ENGINES[engine] ?? {};
    const database = new Database(`soak-${name}`, engine, { component: kind.component });
    await database.create(spec, kind.tier ? { [kind.tier]: { replicas: 2 } } : {});
    await database.untilConverged();
    const writer = await database.startSlowWriter(sparedNode, { intervalMs: WRITE_EVERY_MS, lifetimeMs });
    return { ...kind, name, database, writer };
  };
  say(`Creating a Cluster of ${engines.join(', ')}`);
  const scheduling = {
    nodeSelector: { 'kubernetes.io/hostname': `n${sparedNode}` },
    tolerations: [{ key: SPARED_TAINT, operator: 'Exists' }],
  };
  const [elder, subjects] = await Promise.all([
    start('elder', 'postgres', { replicas: 2, scheduling }),
    Promise.all(engines.map((engine) => start(engine, engine, { storage: STORAGE }))),
  ]);
  return { subjects, elder, nodes, sparedNode };
}
