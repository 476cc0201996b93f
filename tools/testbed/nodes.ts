import { nodes } from '../../src/kube/kinds.ts';
import { addNode, removeNode } from '../lab/lab.ts';
import { api, kubectl } from './api.ts';

const DRAIN_SECONDS = 400;
const STANDARD_NODES = 3;
export const SPARED_TAINT = 'lab.baton.dev/spared';

export const drain = (node: number, seconds = DRAIN_SECONDS): Promise<string> =>
  kubectl(['drain', `n${node}`, '--delete-emptydir-data', `--timeout=${seconds}s`], '', (seconds + 10) * 1000);

export async function nodeNumbers(): Promise<number[]> {
  return (await api().list(nodes)).map(({ metadata }) => Number(metadata.name.slice(1))).toSorted((a, b) => a - b);
}

export const spare = (node: number): Promise<string> =>
  kubectl(['taint', 'node', `n${node}`, `${SPARED_TAINT}:NoSchedule`]);

/** A node for clients, which takes no pod. */
export async function addSparedNode(): Promise<number> {
  const node = await addNode();
  await spare(node);
  return node;
}

/** Adds a node, and drains and deletes an old one, until none of those is left. */
export async function rotateNodes(old: number[], onStep: (what: string) => void): Promise<void> {
  for (const node of old) {
    onStep(`added n${await addNode()}`);
    await drain(node);
    await removeNode(node);
    onStep(`drained and deleted n${node}`);
  }
}

/** Leaves the three nodes that the lab begins with. */
export async function restoreNodes(): Promise<void> {
  while ((await nodeNumbers()).filter((node) => node <= STANDARD_NODES).length < STANDARD_NODES) await addNode();
  await kubectl(['uncordon', ...(await nodeNumbers()).map((node) => `n${node}`)]);
  for (const node of (await nodeNumbers()).filter((one) => one > STANDARD_NODES)) {
    await drain(node);
    await removeNode(node);
  }
}
