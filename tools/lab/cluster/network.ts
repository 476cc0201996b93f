// The control plane's namespace holds a bridge, and each node's has one link to it. No namespace has a link to
// the machine or a default route, so no packet can leave.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { state } from '../paths.ts';
import { exec } from '../system/exec.ts';
import { mountAt, unmountTree } from '../system/mounts.ts';
import {
  controlPlaneAddress,
  macAddress,
  nodeAddress,
  nodeName,
  nodePodRange,
  possibleNodes,
  serviceRange,
} from './addresses.ts';

const controlNamespace = join(state.namespaces, 'control');
const nodeNamespace = (node: number): string => join(state.namespaces, nodeName(node));

export function inControlNetwork(argv: readonly string[]): string[] {
  return ['nsenter', `--net=${controlNamespace}`, '--', ...argv];
}

export function inNodeNetwork(node: number, argv: readonly string[]): string[] {
  return ['nsenter', `--net=${nodeNamespace(node)}`, '--', ...argv];
}

export function hasControlNetwork(): boolean {
  return mountAt(controlNamespace) !== undefined;
}

export async function createControlNetwork(): Promise<void> {
  await createNamespace(controlNamespace);
  await exec(inControlNetwork(['ip', '-batch', '-']), {
    input: lines([
      'link set lo up',
      `link add lab address ${macAddress(0)} type bridge`,
      `address add ${controlPlaneAddress}/24 dev lab`,
      'link set lab up',
      ...routesToPods(possibleNodes),
    ]),
  });
}

/** Gives the node a new network stack, which like a rebooted machine's remembers no connection. */
export async function plugIn(node: number): Promise<void> {
  const name = nodeName(node);
  await createNamespace(nodeNamespace(node));
  await exec(inControlNetwork(['ip', '-batch', '-']), {
    input: lines([
      `link add ${name} type veth peer name eth0 address ${macAddress(node)} netns ${nodeNamespace(node)}`,
      `link set ${name} master lab up`,
    ]),
  });
  await exec(inNodeNetwork(node, ['sh', '-ec', 'echo 1 >/proc/sys/net/ipv4/ip_forward; ip -batch -']), {
    input: lines([
      'link set lo up',
      `address add ${nodeAddress(node)}/24 dev eth0`,
      'link set eth0 up',
      // kube-proxy rewrites a Service's address only after the kernel has found some route for it.
      `route add ${serviceRange} dev eth0`,
      ...routesToPods(possibleNodes.filter((other) => other !== node)),
    ]),
  });
}

export async function unplug(node: number): Promise<void> {
  const links = await exec(inControlNetwork(['ip', '-brief', 'link']));
  if (links.split('\n').some((link) => link.startsWith(`${nodeName(node)}@`))) {
    await exec(inControlNetwork(['ip', 'link', 'delete', nodeName(node)]));
  }
  await unmountTree(nodeNamespace(node));
  // Removing the file also drops the copies of its mount that other nodes inherited.
  rmSync(nodeNamespace(node), { force: true });
}

/** Pinned to a file of the lab's own, since `ip netns` would leave a mount of /run/netns behind. */
async function createNamespace(file: string): Promise<void> {
  mkdirSync(state.namespaces, { recursive: true });
  writeFileSync(file, '');
  await exec(['unshare', `--net=${file}`, 'true']);
}

function routesToPods(nodes: readonly number[]): string[] {
  return nodes.map((node) => `route add ${nodePodRange(node)} via ${nodeAddress(node)}`);
}

function lines(commands: string[]): string {
  return `${commands.join('\n')}\n`;
}
