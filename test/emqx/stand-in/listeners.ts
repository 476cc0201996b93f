// Opens the ports that the configuration names. All speak MQTT, and the type ssl over TLS. Gateways are only listed.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { TLSSocket } from 'node:tls';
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
    Object.entries(named).map(([name, { bind, enable = true, ssl_options }]) => ({
      type,
      name,
      enable,
      ssl_options,
      bind: String(bind).includes(':') ? bind : `:${bind}`,
    })),
  );
}

/** EMQX notices new files only after two minutes. */
function secured(socket, { certfile, keyfile }) {
  return new TLSSocket(socket, { isServer: true, cert: readFileSync(certfile), key: readFileSync(keyfile) });
}

async function open(root) {
  const wanted = listOf(merged(DEFAULTS, root ?? {})).filter(({ enable, type }) => enable && type !== 'quic');
  const byBind = new Map(wanted.map((listener) => [listener.bind, listener]));
  for (const [bind, server] of servers) if (!byBind.has(bind) && servers.delete(bind)) server.close();
  for (const [bind, { ssl_options: files }] of [...byBind].filter(([one]) => !servers.has(one))) {
    const server = createServer({ noDelay: true }, (socket) =>
      accept(files?.certfile ? secured(socket, files) : socket),
    );
    await once(
      server.listen(Number(bind.split(':').at(-1)), bind.startsWith('127.') ? '127.0.0.1' : address),
      'listening',
    );
    servers.set(bind, server);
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
