// Durable storage, as far as its API shows: sites, and replicas that move a step a second. It holds no data.
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { badRequest, parsed, refusal, reply, route } from './api.ts';
import { boot, dataDirectory, isCore, self } from './boot.ts';
import { cores, membership, runningNodes, write } from './cluster.ts';
import { get, namesUnder } from './table.ts';

const STORAGE = 'messages';
const SHARDS = ['0', '1', '2', '3'];
const REPLICATION_FACTOR = 3;
const STEP_MS = 1000;

const isEnabled = boot.durable_sessions?.enable === true;
const targets = () => namesUnder('target');
const replicasOf = (shard) => get(`replicas/${shard}`) ?? [];

function targetsOf(shard) {
  const all = targets();
  return all.slice(0, REPLICATION_FACTOR).map((_site, index) => all[(Number(shard) + index) % all.length]);
}

function statusOf(site) {
  const node = get(`site/${site}`);
  if (!cores().includes(node)) return 'lost';
  return runningNodes().includes(node) ? 'up' : 'down';
}

function shardsOf(site) {
  return SHARDS.flatMap((id) => {
    const [has, gets] = [replicasOf(id).includes(site), targetsOf(id).includes(site)];
    const transition = has === gets ? undefined : has ? 'leaving' : 'joining';
    return has || gets ? [{ storage: STORAGE, id, status: statusOf(site), transition }] : [];
  });
}

/** A replica is dropped only once those that replace it are there. */
async function step(shard) {
  const [has, wanted] = [replicasOf(shard), targetsOf(shard)];
  const joining = wanted.find((site) => !has.includes(site));
  const leaving = has.find((site) => !wanted.includes(site));
  if (joining && statusOf(joining) === 'up') await write(`replicas/${shard}`, [...has, joining]);
  if (!joining && leaving) await write(`replicas/${shard}`, has.toSpliced(has.indexOf(leaving), 1));
}

/** The first site gets every shard. Later ones get none until they are asked to join. */
async function register() {
  const file = join(dataDirectory, 'site');
  if (!existsSync(file)) writeFileSync(file, randomBytes(8).toString('hex').toUpperCase());
  const site = readFileSync(file, 'utf8');
  if (namesUnder('site').some((other) => other !== site && get(`site/${other}`) === self))
    return console.log('[error] conflicting_node_site');
  await Promise.all([write(`site/${site}`, self), targets().length === 0 && write(`target/${site}`, true)]);
}

export async function forgetEmptySitesOf(node) {
  const empty = namesUnder('site').filter((site) => get(`site/${site}`) === node && shardsOf(site).length === 0);
  await Promise.all(empty.map((site) => write(`site/${site}`, null)));
}

export function startStorage() {
  if (!isEnabled || !isCore) return;
  void register();
  membership.on('entered', () => void register());
  setInterval(() => {
    if (cores().find((node) => runningNodes().includes(node)) === self) void Promise.all(SHARDS.map(step));
  }, STEP_MS);
}

async function assign(storage, sites) {
  if (storage !== STORAGE) throw badRequest(`Unknown storage: ${storage}`);
  const unknown = sites.filter((site) => !get(`site/${site}`));
  const lost = sites.filter((site) => statusOf(site) === 'lost');
  if (sites.length === 0) throw badRequest('Replica sets would become too small');
  if (unknown.length > 0) throw badRequest(`Unknown sites: ${unknown.join(', ')}`);
  if (lost.length > 0) throw badRequest(`Replication still targets lost sites: ${lost.join(', ')}`);
  const changed = namesUnder('site').filter((site) => sites.includes(site) !== targets().includes(site));
  await Promise.all(changed.map((site) => write(`target/${site}`, sites.includes(site) || null)));
  return reply(202, 'OK');
}

function requireSite(site) {
  if (!get(`site/${site}`)) throw refusal(404, 'NOT_FOUND', `Site not found: ${site}`);
}

const routes = {
  'GET /ds/sites': () => namesUnder('site'),
  'GET /ds/sites/:site': (site) => {
    requireSite(site);
    return { node: get(`site/${site}`), up: statusOf(site) === 'up', shards: shardsOf(site) };
  },
  'PUT /ds/sites/:site/forget': async (site) => {
    requireSite(site);
    if (statusOf(site) === 'up') throw badRequest('Site is up and running');
    if (statusOf(site) === 'down') throw badRequest('Site is considered temporarily down');
    if (shardsOf(site).length > 0) throw badRequest(`Site is still a member of replica sets of: ${STORAGE}`);
    await write(`site/${site}`, null);
    return reply(204);
  },
  'GET /ds/storages': () => [STORAGE],
  'GET /ds/storages/:storage/replicas': () => [...new Set(SHARDS.flatMap(replicasOf))],
  'PUT /ds/storages/:storage/replicas': (storage, request) => assign(storage, parsed(z.array(z.string()), request)),
  'PUT /ds/storages/:storage/replicas/:site': (storage, site) => assign(storage, [...targets(), site]),
  'DELETE /ds/storages/:storage/replicas/:site': (storage, site) => {
    if (!targets().includes(site)) throw refusal(404, 'NOT_FOUND', 'Site is not part of replica set');
    return assign(storage, targets().toSpliced(targets().indexOf(site), 1));
  },
};

for (const [pattern, handle] of Object.entries(routes)) {
  route(pattern, (...parts) => {
    if (!isEnabled) throw refusal(404, 'NOT_FOUND', 'Durable storage is disabled');
    return handle(...parts);
  });
}
