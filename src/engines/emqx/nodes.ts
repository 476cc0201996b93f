/** What a node knows of its cluster. */
import { z } from 'zod';
import type { Load } from '../../protocol/replication.ts';
import type { Api } from './api.ts';

const cluster = z.object({ nodes: z.array(z.string()) });
const nodes = z.array(z.object({ node: z.string() }));
const counts = z.object({ connections: z.number(), live_connections: z.number() });
const topology = z.array(z.object({ replicant_nodes: nodes }));

/** It asks no other node, so one that hangs cannot delay it. */
export async function runningNodes(api: Api, signal: AbortSignal): Promise<string[]> {
  return (await api.get('/cluster', cluster, signal)).nodes;
}

/** With the stopped cores. Only /nodes has those, but it leaves out a running node that does not answer. */
export async function knownNodes(api: Api, signal: AbortSignal): Promise<string[]> {
  const before = await runningNodes(api, signal);
  const listed = await api.get('/nodes', nodes, signal);
  const after = await runningNodes(api, signal);
  return [...new Set([...before, ...listed.map(({ node }) => node), ...after])];
}

export async function isFedByCore(api: Api, replicant: string, signal: AbortSignal): Promise<boolean> {
  const cores = await api.get('/cluster/topology', topology, signal);
  return cores.some((core) => core.replicant_nodes.some(({ node }) => node === replicant));
}

/** What EMQX calls connections are sessions, with those whose client is away. */
export async function loadOf(api: Api, node: string, signal: AbortSignal): Promise<Load> {
  const found = await api.get(`/nodes/${node}`, counts, signal);
  return { sessions: found.connections, connections: found.live_connections };
}
