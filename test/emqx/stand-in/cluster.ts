// Membership. A core starts as a cluster of its own, and drops its data to join an older one. A replicant does not
// finish starting until it has found a core of its version.
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseHocon } from '../../../src/engines/emqx/hocon.ts';
import { dataDirectory, isCore, self, version } from './boot.ts';
import { allowsCluster, licenceChanged } from './licence.ts';
import { allRows, checksums, get, loadTable, merge, namesUnder, rowOf, rowsUnlike, wipeTable } from './table.ts';
import { call, discoverCores, procedures, serveCalls } from './wire.ts';

const ROUND_MS = 500;
const HELLO_MS = 5000;
/** A node that hangs counts as running for this long. */
const NET_TICK_MS = 60_000;

/** The other running nodes, each with its last greeting. */
export const peers = new Map();
/** Emits `entered` whenever this core has become part of a cluster, its own included. */
export const membership = new EventEmitter();
const greeting = new Set();
let isExpelled = false;

export const runningNodes = () => [self, ...peers.keys()].sort((a, b) => (a < b ? -1 : 1));
export const answering = () => [...peers.values()].filter(({ isSilent }) => !isSilent).map(({ node }) => node);
export const cores = () => namesUnder('core');
export const isFed = () => isCore || [...peers.values()].some((peer) => peer.isCore && peer.version === version);

const hello = () => ({
  node: self,
  isCore,
  version,
  born: get('born'),
  mayCluster: allowsCluster() && !isExpelled,
  knows: [...peers.keys()],
  sums: checksums(),
});

/** Gives each answer, and undefined for a node that gave none. */
export const callAll = (nodes, procedure, argument, deadlineMs) =>
  Promise.all(
    nodes.map((node) =>
      call(node, procedure, argument, deadlineMs).catch((error) => {
        console.log(`[warning] ${procedure} on ${node}: ${error.message}`);
        if (peers.has(node)) peers.get(node).mayHaveMissed = true;
      }),
    ),
  );

/** Resolves once every node that answers has the value. Fails unless a core is among them. */
export async function write(key, value) {
  if (!isFed()) throw new Error('no core of this version is running');
  const change = { born: get('born'), row: rowOf(key, value) };
  const storedByCore = await callAll([self, ...answering()], 'write', change);
  if (!storedByCore.includes(true)) throw new Error('no core has stored the write');
}

function enter(rows) {
  wipeTable();
  peers.clear();
  merge(rows);
  if (isCore) merge([rowOf(`core/${self}`, true)]);
  membership.emit('entered');
}

function foundAlone() {
  const file = join(dataDirectory, 'configs', 'cluster.hocon');
  const roots = Object.entries(existsSync(file) ? parseHocon(readFileSync(file, 'utf8')) : {});
  enter([rowOf('born', `${Date.now()} ${self}`), ...roots.map(([root, value]) => rowOf(`conf/${root}`, value))]);
}

function wouldJoin(other) {
  if (!other.isCore || other.born === undefined) return false;
  if (!isCore) return get('born') === undefined && other.version === version;
  return other.born < get('born') && other.mayCluster && hello().mayCluster;
}

function mergeIfOfThisCluster(rows) {
  if (rows.some(({ key, value }) => key === 'born' && value === get('born'))) merge(rows);
}

const countAsRunning = (other) => peers.set(other.node, { ...other, heardAt: Date.now(), isSilent: false });

async function meet(other) {
  if (wouldJoin(other)) {
    const rows = await call(other.node, 'rows');
    if (wouldJoin(other)) enter(rows);
  }
  if (other.born === undefined || other.born !== get('born')) return void peers.delete(other.node);
  const wasInStep = peers.get(other.node)?.isSilent === false && !peers.get(other.node).mayHaveMissed;
  // From here on it is sent every write. It may have counted this node as in step all along, so rows go both ways.
  countAsRunning(other);
  if (wasInStep) return;
  mergeIfOfThisCluster(await call(other.node, 'exchange', { other: hello(), rows: rowsUnlike(other.sums) }));
}

async function greet(node) {
  if (greeting.has(node)) return;
  greeting.add(node);
  try {
    await meet(await call(node, 'hello', hello(), HELLO_MS));
  } catch (error) {
    const peer = peers.get(node);
    if (peer?.isSilent === false) console.log(`[warning] ${node} does not answer: ${error.message}`);
    if (peer && error.message === 'timeout' && Date.now() - peer.heardAt < NET_TICK_MS) peer.isSilent = true;
    else peers.delete(node);
  }
  greeting.delete(node);
}

async function round() {
  const heardOf = [...peers.values()].flatMap(({ node, knows }) => [node, ...knows]);
  const nodes = new Set([...(await discoverCores()), ...heardOf]);
  await Promise.all([...nodes].filter((node) => node !== self).map(greet));
}

Object.assign(procedures, {
  rows: allRows,
  exchange({ other, rows }) {
    // The rows name a core that has just joined, which would else be listed as stopped until its next greeting.
    if (other.born === get('born')) countAsRunning(other);
    mergeIfOfThisCluster(rows);
    return rowsUnlike(other.sums);
  },
  async hello(other) {
    if (other.born === get('born')) await meet(other);
    return hello();
  },
  write({ born, row }) {
    if (born !== get('born')) return false;
    merge([row]);
    if (row.key === 'conf/license') licenceChanged();
    if (row.key.startsWith('core/') && !row.value) peers.delete(row.key.slice('core/'.length));
    if (row.key === `core/${self}` && !row.value) {
      isExpelled = true;
      foundAlone();
    }
    return isCore;
  },
});

export async function joinCluster() {
  loadTable();
  if (isCore && get('born') === undefined) foundAlone();
  await serveCalls();
  if (!isCore || cores().length > 1) {
    for (await round(); !isFed(); await round()) {
      console.log(`[warning] no core of version ${version} is running`);
      await sleep(ROUND_MS);
    }
    await round();
  }
  // A core that was removed while it was down finds its way back.
  if (isCore && !cores().includes(self)) await write(`core/${self}`, true);
  setInterval(() => void round(), ROUND_MS);
}
