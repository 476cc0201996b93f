// What evacuations and rebalances share: one job at a time on a node, and how a request names other nodes.
import { z } from 'zod';
import { badRequest, refusal, requireRunning, route } from './api.ts';
import { self } from './boot.ts';
import { answering, callAll, cores, peers, runningNodes } from './cluster.ts';
import { call, procedures } from './wire.ts';

/** `job` is this node's evacuation, or its part as a donor. `led` is the rebalance that it coordinates. */
export const eviction = { job: undefined, led: undefined };

const rate = z.int().min(1).default(500);
const seconds = z
  .union([z.int().min(0), z.string().regex(/^\d+s$/)])
  .transform((wait) => Number.parseInt(String(wait)))
  .default(60);
export const pace = {
  conn_evict_rate: rate,
  sess_evict_rate: rate,
  wait_health_check: seconds,
  wait_takeover: seconds,
};

export async function availableAmong(nodes) {
  const running = nodes.filter((node) => runningNodes().includes(node) && !peers.get(node)?.isSilent);
  const states = await callAll(running, 'evictionStatus');
  return running.filter((_node, index) => states[index]?.status === 'disabled');
}

export async function requireAvailable(nodes = []) {
  const listed = (some) => `[${some.map((node) => `'${node}'`).join()}]`;
  const unknown = nodes.filter((node) => !runningNodes().includes(node) && !cores().includes(node));
  if (unknown.length > 0) throw badRequest(`Invalid nodes: ${listed(unknown)}`);
  const available = await availableAmong(nodes);
  const others = nodes.filter((node) => !available.includes(node));
  if (others.length > 0) throw refusal(400, 'NOT_FOUND', `Nodes unavailable: ${listed(others)}`);
}

/** The procedure gives nothing, or the reason why it would not. */
export async function order(node, procedure, argument) {
  requireRunning(node);
  const reason = await call(node, procedure, argument).catch((error) => {
    throw refusal(503, 'RPC_ERROR', `RPC error on node '${node}': ${error.message}`);
  });
  if (reason) throw badRequest(`error on node '${node}': ${reason}`);
}

procedures.evictionStatus = () =>
  eviction.job ? { status: 'enabled', ...eviction.job.shown } : { status: 'disabled' };
procedures.jobs = () => ({ node: self, own: eviction.job?.shown, led: eviction.led?.shown });

route('GET /load_rebalance/status', procedures.evictionStatus);

route('GET /load_rebalance/availability_check', () => {
  if (eviction.job) throw refusal(503, 'NODE_EVACUATING', 'Node Evacuating');
});

route('GET /load_rebalance/global_status', async () => {
  const all = (await callAll([self, ...answering()], 'jobs')).filter(Boolean);
  return {
    evacuations: all.filter(({ own }) => own?.process === 'evacuation').map(({ node, own }) => ({ node, ...own })),
    purges: [],
    rebalances: all.filter(({ led }) => led).map(({ node, led }) => ({ node, ...led })),
  };
});
