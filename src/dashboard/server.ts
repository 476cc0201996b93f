/** Serves the page and its streams to the one user who has the token. It has no route that changes anything. */
import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, Server } from 'node:http';
import { createServer } from 'node:http';
import type { Fleet } from './fleet.ts';
import { stream } from './stream.ts';

export type Assets = Map<string, { type: string; body: Buffer }>;

/** A site that points its own name at this machine sends that name. The port may differ, as through `ssh -L`. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

const HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
  ['cache-control', 'no-store'],
]);

function isToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function refusalOf({ method, headers }: IncomingMessage, hasToken: boolean): [number, string] | undefined {
  if (!LOOPBACK.test(headers.host ?? '')) return [403, 'This page is served only as 127.0.0.1 or localhost.'];
  if (!hasToken) return [403, 'Open the whole URL that `baton ui` printed. It makes a new one at each start.'];
  return method === 'GET' ? undefined : [405, 'This page only reads.'];
}

/** The token is the first part of every path. A cookie would also go to every other port of this machine. */
export function createDashboardServer(fleet: Fleet, assets: Assets, token: string): Server {
  return createServer((request, response) => {
    const [, given = '', route] = /^\/([^/?]*)(?:\/([^?]*))?/.exec(request.url ?? '') ?? [];
    const refuse = (code: number, text: string): void =>
      void response.writeHead(code, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
    response.setHeaders(HEADERS);
    const refusal = refusalOf(request, isToken(given, token));
    if (refusal) return refuse(...refusal);
    if (route === undefined) return void response.writeHead(302, { location: `/${token}/` }).end();
    if (route.startsWith('views/')) return stream(fleet, route.slice('views/'.length), response);
    const asset = assets.get(route || 'index.html');
    if (!asset) return refuse(404, 'There is no such page.');
    response.writeHead(200, { 'content-type': asset.type }).end(asset.body);
  });
}
