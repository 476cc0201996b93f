import { existsSync, rmSync, statSync } from 'node:fs';
import { nodes } from '../../../src/kube/kinds.ts';
import type { KubeNode } from '../../../src/kube/objects.ts';
import { removeNodeDisks } from '../storage/disks.ts';
import { cgroupLayout, destroyGroup } from '../system/cgroups.ts';
import { assertRunning, ensureDaemon, isRunning } from '../system/daemons.ts';
import { waitFor } from '../system/wait.ts';
import { nodeName, possibleNodes } from './addresses.ts';
import { withAdmin } from './api.ts';
import { healLinks } from './link-faults.ts';
import { inNodeNetwork, plugIn, unplug } from './network.ts';
import { containerdSocket, nodeHome, writeNodeFiles } from './node-files.ts';
import { seedFromNodeImage } from './node-image.ts';

/** Those that are powered off too. */
export function existingNodes(): number[] {
  return possibleNodes.filter((node) => existsSync(nodeHome(node)));
}

export function isPoweredOn(node: number): boolean {
  return isRunning(nodeName(node));
}

/** Boots the node unless it runs, making it if it is new. Returns once its container runtime listens. */
export async function startNode(node: number): Promise<void> {
  const name = nodeName(node);
  if (!isPoweredOn(node)) {
    await stopNode(node);
    await seedFromNodeImage(node);
    const script = writeNodeFiles(node, cgroupLayout());
    await plugIn(node);
    await ensureDaemon(name, inNodeNetwork(node, ['unshare', '--cgroup', 'sh', '-e', script]));
  }
  await waitFor(`the container runtime of ${name}`, 60_000, () => {
    assertRunning(name);
    return existsSync(containerdSocket(node)) ? undefined : 'its socket does not exist';
  });
}

/** The link goes first. Otherwise the kernel would close the dead processes' connections, and tell their peers. */
export async function stopNode(node: number): Promise<void> {
  await unplug(node);
  await destroyGroup(nodeName(node));
  rmSync(containerdSocket(node), { force: true });
}

export async function deleteNode(node: number): Promise<void> {
  await stopNode(node);
  await withAdmin((client) => client.remove(nodes, { name: nodeName(node) }));
  await healLinks([node]);
  await removeNodeDisks(nodeName(node));
  rmSync(nodeHome(node), { recursive: true });
}

export async function awaitNodeReady(node: number): Promise<void> {
  const name = nodeName(node);
  const bootedAtMs = statSync(containerdSocket(node)).mtimeMs;
  await withAdmin((client) =>
    waitFor(`node ${name} to be ready`, 120_000, async () => {
      assertRunning(name);
      return whyNotReady(await client.get(nodes, { name }), bootedAtMs);
    }),
  );
}

function whyNotReady(node: KubeNode | undefined, bootedAtMs: number): string | undefined {
  const ready = node?.status?.conditions?.find(({ type }) => type === 'Ready');
  if (!node || !ready) return 'it has not registered';
  // The API keeps whole seconds.
  if (Date.parse(ready.lastHeartbeatTime ?? '') + 1000 <= bootedAtMs) return 'it has not reported since it booted';
  if (ready.status !== 'True') return ready.message ?? `Ready is ${ready.status}`;
  const taint = node.spec.taints?.find(({ key }) => /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(key));
  return taint && `it is tainted ${taint.key}`;
}
