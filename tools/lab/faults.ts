import { nodeName, possibleNodes } from './cluster/addresses.ts';
import { apiServerRuns, startControlPlane, stopApiServer } from './cluster/control-plane.ts';
import { type CutFrom, cutLink, hasLinkFault, healLinks, setLinkLoss } from './cluster/link-faults.ts';
import { awaitNodeReady, deleteNode, existingNodes, startNode, stopNode } from './cluster/nodes.ts';
import { assertNode, assertUp } from './guards.ts';
import { loadImages, recordedImages } from './images/load.ts';
import { exclusively } from './system/exclusive.ts';

/** Silently drops the node's traffic: all of it, or only that with the API server or with the other nodes. */
export async function cut(node: number, from?: CutFrom): Promise<void> {
  assertNode(node);
  await cutLink(node, from);
}

/** Ends the node's cuts and packet loss. */
export async function heal(node: number): Promise<void> {
  assertNode(node);
  await healLinks([node]);
}

/** Drops that share of the packets in each direction of the node's link. Zero ends it. */
export async function setPacketLoss(node: number, percent: number): Promise<void> {
  assertNode(node);
  await setLinkLoss(node, percent);
}

/** Ends the node's processes at once, without a packet to tell anyone. Its disk stays. */
export async function powerOff(node: number): Promise<void> {
  assertNode(node);
  await stopNode(node);
}

/** Boots the node, and waits for it to be Ready unless another fault could prevent that. */
export async function powerOn(node: number): Promise<void> {
  assertNode(node);
  await startNode(node);
  if (apiServerRuns() && !(await hasLinkFault(node))) await awaitNodeReady(node);
}

export async function stopApi(): Promise<void> {
  assertUp();
  await stopApiServer();
}

/** Returns once the API server is ready. */
export async function startApi(): Promise<void> {
  assertUp();
  await startControlPlane();
}

/** Adds a node under the lowest free number, and returns that number once the node is Ready. */
export async function addNode(): Promise<number> {
  assertApiRuns('add a node');
  return exclusively(async () => {
    const taken = existingNodes();
    const node = possibleNodes.find((candidate) => !taken.includes(candidate));
    if (node === undefined) throw new Error(`The lab has room for ${possibleNodes.length} nodes. Remove one first.`);
    await startNode(node);
    await loadImages(node, recordedImages());
    await awaitNodeReady(node);
    return node;
  });
}

/** Loses the node for good, undrained: its processes, its Node object and the data of its volumes. */
export async function removeNode(node: number): Promise<void> {
  assertNode(node);
  assertApiRuns(`remove ${nodeName(node)}`);
  await deleteNode(node);
}

function assertApiRuns(purpose: string): void {
  assertUp();
  if (!apiServerRuns())
    throw new Error(`Cannot ${purpose} with the API server stopped. Run \`npm run lab -- api start\`.`);
}
