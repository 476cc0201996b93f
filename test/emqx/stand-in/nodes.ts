// The routes about nodes.
import { badRequest, reply, requireRunning, route } from './api.ts';
import { isCore, self, version } from './boot.ts';
import { connected, sessions } from './broker.ts';
import { answering, callAll, cores, peers, runningNodes, write } from './cluster.ts';
import { forgetEmptySitesOf } from './storage.ts';
import { call, procedures } from './wire.ts';

const INFO_MS = 1000;

procedures.info = () => ({
  node: self,
  node_status: 'running',
  role: isCore ? 'core' : 'replicant',
  version,
  edition: 'Stand-in',
  connections: sessions().length,
  live_connections: connected().length,
});

/** A running node that does not answer is left out, without a word. */
route('GET /nodes', async () => [
  ...(await callAll([self, ...answering()], 'info', {}, INFO_MS)).filter(Boolean),
  ...cores()
    .filter((node) => !runningNodes().includes(node))
    .map((node) => ({ node, node_status: 'stopped', role: 'core' })),
]);

route('GET /nodes/:node', (node) => {
  requireRunning(node);
  return call(node, 'info');
});

route('GET /cluster', () => ({ name: 'emqxcl', nodes: runningNodes(), self }));

route('GET /cluster/topology', () => {
  const all = [{ node: self, isCore, version }, ...peers.values()];
  const fedBy = (core) => all.filter((one) => !one.isCore && one.version === core.version);
  return all
    .filter((one) => one.isCore)
    .map((core) => ({ core_node: core.node, replicant_nodes: fedBy(core).map(({ node }) => ({ node, streams: 1 })) }));
});

route('DELETE /cluster/:node/force_leave', async (node) => {
  if (node === self) throw badRequest("Can't leave self");
  if (!cores().includes(node)) throw badRequest('node_not_in_cluster');
  await Promise.all([write(`core/${node}`, null), forgetEmptySitesOf(node)]);
  return reply(204);
});
