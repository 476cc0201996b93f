// The management API: its keys, its errors, and where the other files add their routes.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { address, boot, isCore, self } from './boot.ts';
import { membership, runningNodes, write } from './cluster.ts';
import { get } from './table.ts';

const OPEN = ['/status', '/api/v5/load_rebalance/availability_check'];
const routes = [];

export const refusal = (status, code, message) => Object.assign(new Error(message), { status, code });
export const badRequest = (message) => refusal(400, 'BAD_REQUEST', message);

/** The handler gets each `:part` of the path, and then the request. It gives the body, or `[status, body]` by `reply`. */
export function route(pattern, handle) {
  const [method, path] = pattern.split(' ');
  routes.push({ method, handle, path: new RegExp(`^/api/v5${path.replaceAll(/:\w+/g, '([^/]+)')}$`) });
}
export const reply = (status, body = '') => ({ replyStatus: status, body });

export function requireRunning(node) {
  if (!runningNodes().includes(node)) throw refusal(404, 'NOT_FOUND', `Node not found: ${node}`);
}

export function parsed(shape, { body }) {
  const { data, error } = shape.safeParse(JSON.parse(body || '{}'));
  if (error) throw badRequest(JSON.stringify({ kind: 'validation_error', path: error.issues[0].path.join('.') }));
  return data;
}

async function loadKeys() {
  if (!isCore || !boot.api_key?.bootstrap_file) return;
  const lines = readFileSync(boot.api_key.bootstrap_file, 'utf8').split('\n').filter(Boolean);
  await Promise.all(lines.map((line) => line.split(':')).map(([key, secret]) => write(`key/${key}`, secret)));
}

function authenticate({ authorization }) {
  if (!authorization) throw refusal(401, 'AUTHORIZATION_HEADER_ERROR', 'Support authorization: basic/bearer');
  const [key, secret = ''] = Buffer.from(authorization.slice('Basic '.length), 'base64').toString().split(':');
  if (get(`key/${key}`) !== secret) throw refusal(401, 'BAD_API_KEY_OR_SECRET', 'Check api_key/api_secret');
}

async function answer(request) {
  const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
  const body = await text(request);
  if (!OPEN.includes(pathname)) authenticate(request.headers);
  if (pathname === '/status') return `Node ${self} is started\nemqx is running`;
  const found = routes.find(({ method, path }) => method === request.method && path.test(pathname));
  if (!found) throw refusal(404, 'NOT_FOUND', 'Request Path Not Found');
  const parts = found.path.exec(pathname).slice(1).map(decodeURIComponent);
  return found.handle(...parts, { query, body, headers: request.headers });
}

function respond(request, response) {
  void answer(request)
    .then((result) => (result?.replyStatus ? result : reply(200, result ?? {})))
    .catch(({ status = 500, code = 'INTERNAL_ERROR', message }) => reply(status, { code, message }))
    .then(({ replyStatus, body }) =>
      response.writeHead(replyStatus).end(typeof body === 'string' ? body : JSON.stringify(body)),
    );
}

/** Every listener of the dashboard speaks plain HTTP. */
export async function serveApi() {
  membership.on('entered', () => void loadKeys());
  await loadKeys();
  for (const { bind } of Object.values(boot.dashboard.listeners))
    await once(createServer(respond).listen(bind, address), 'listening');
}
