// Calls between nodes, as JSON lines over mutual TLS and with the cookie, and how a node finds the cores.
import { lookup } from 'node:dns';
import { resolveSrv } from 'node:dns/promises';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:tls';
import { address, boot, self } from './boot.ts';

const PORT = 5369;
const CALL_MS = 15_000;
const CONNECT_MS = 10_000;

export const procedures = {};
const links = new Map();
const incarnation = crypto.randomUUID();
const incarnations = new Map();
let calls = 0;

const read = (key) => readFileSync(boot.rpc[key]);
const keyring = () => ({ cert: read('certfile'), key: read('keyfile'), ca: read('cacertfile') });
const send = (socket, message) => socket.write(`${JSON.stringify(message)}\n`);

/** A line that a dying node cut short is never taken. */
function onMessage(socket, take) {
  let rest = '';
  socket.setNoDelay().setEncoding('utf8');
  socket
    .on('error', () => {})
    .on('data', (chunk) => {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop();
      for (const line of lines) take(JSON.parse(line));
    });
}

/** Outside a pod, a file with each host's address takes the place of DNS. */
const hosts = () => process.env.STAND_IN_HOSTS && JSON.parse(readFileSync(process.env.STAND_IN_HOSTS, 'utf8'));

export async function discoverCores() {
  const { name } = boot.cluster.dns;
  const targets = hosts()
    ? Object.keys(hosts()).filter((host) => host.endsWith(`.${name}`))
    : (await resolveSrv(name).catch(() => [])).map((record) => record.name);
  return targets.map((host) => `${self.split('@')[0]}@${host}`);
}

function dial(node) {
  const socket = connect({
    ...keyring(),
    host: node.split('@')[1],
    port: PORT,
    checkServerIdentity: () => undefined,
    lookup: (name, ...rest) => lookup(hosts() ? (hosts()[name] ?? address) : name, ...rest),
  });
  const link = { socket, awaited: new Map() };
  const tooSlow = setTimeout(() => socket.destroy(), CONNECT_MS);
  socket.once('secureConnect', () => clearTimeout(tooSlow));
  socket.once('close', () => {
    if (links.get(node) === link) links.delete(node);
    for (const settle of link.awaited.values()) settle({ error: 'nodedown' });
  });
  onMessage(socket, (answer) => link.awaited.get(answer.id)?.(answer));
  links.set(node, link);
  return link;
}

/** Fails with `timeout`, `nodedown`, or what the procedure threw. */
export async function call(node, procedure, argument = {}, deadlineMs = CALL_MS) {
  if (node === self) return procedures[procedure](argument);
  const { socket, awaited } = links.get(node) ?? dial(node);
  const id = ++calls;
  const timer = setTimeout(() => awaited.get(id)({ error: 'timeout' }), deadlineMs);
  send(socket, { id, node, caller: [self, incarnation], cookie: boot.node.cookie, procedure, argument });
  const { result, error } = await new Promise((resolve) => awaited.set(id, resolve));
  clearTimeout(timer);
  awaited.delete(id);
  if (error) throw new Error(error);
  return result;
}

/** As in Erlang, a node that has started again ends the connection to its predecessor, which may have died unheard. */
function forgetPredecessor([node, its]) {
  if ((incarnations.get(node) ?? its) !== its) {
    links.get(node)?.socket.destroy();
    links.delete(node);
  }
  incarnations.set(node, its);
}

async function answerTo({ node, caller, cookie, procedure, argument }) {
  if (cookie !== boot.node.cookie || node !== self) throw new Error('nodedown');
  forgetPredecessor(caller);
  return { result: await procedures[procedure](argument) };
}

export async function serveCalls() {
  const server = createServer({ ...keyring(), requestCert: true }, (socket) =>
    onMessage(socket, async (message) => {
      const answer = await answerTo(message).catch((error) => ({ error: error.message }));
      send(socket, { id: message.id, ...answer });
    }),
  );
  await once(server.listen(PORT, address), 'listening');
}
