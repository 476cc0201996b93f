// Opens the ports that the configuration names. Each over TCP speaks plain MQTT, whatever its type. Gateways are only listed.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { merged } from '../../../src/engines/emqx/tree.ts';
import { route } from './api.ts';
import { address } from './boot.ts';
import { accept } from './broker.ts';
import { changes, get } from './table.ts';

const PORTS = { tcp: 1883, ssl: 8883, ws: 8083, wss: 8084 };
const DEFAULTS = Object.fromEntries(Object.entries(PORTS).map(([type, bind]) => [type, { default: { bind } }]));
const servers = new Map();
let changing = Promise.resolve();

function listOf(byType = {}) {
  return Object.entries(byType).flatMap(([type, named]) =>
    Object.entries(named).map(([name, { bind, enable = true }]) => ({
      type,
      name,
      enable,
      bind: String(bind).includes(':') ? bind : `:${bind}`,
    })),
  );
}

async function open(root) {
  const wanted = listOf(merged(DEFAULTS, root ?? {})).filter(({ enable, type }) => enable && type !== 'quic');
  const ports = wanted.map(({ bind }) => Number(bind.split(':').at(-1)));
  for (const [port, server] of servers) if (!ports.includes(port) && servers.delete(port)) server.close();
  for (const port of ports.filter((one) => !servers.has(one))) {
    const server = createServer({ noDelay: true }, accept).listen(port, address);
    await once(server, 'listening');
    servers.set(port, server);
  }
}

/** Fails if a port is taken. */
export function tryListeners(root) {
  const attempt = changing.then(() => open(root));
  changing = attempt.catch(() => open(get('conf/listeners')));
  return attempt;
}

export async function openListeners() {
  changes.on('conf', (name, root) => name === 'listeners' && void tryListeners(root).catch(console.log));
  await tryListeners(get('conf/listeners'));
}

route('GET /listeners', () => listOf(merged(DEFAULTS, get('conf/listeners') ?? {})));

route('GET /gateways', () =>
  ['coap', 'mqttsn', 'stomp'].map((name) => {
    const gateway = get('conf/gateway')?.[name];
    return { name, status: gateway ? (gateway.enable === false ? 'stopped' : 'running') : 'unloaded' };
  }),
);

route('GET /gateways/:name/listeners', (name) => listOf(get('conf/gateway')?.[name]?.listeners));
