import 'reflect-metadata';
import { SubjectAlternativeNameExtension, X509CertificateGenerator } from '@peculiar/x509';
import { KeyObject, webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { podNamed } from '../../test/sim/api/fixture.ts';
import { VirtualClock } from '../../test/sim/virtual-clock.ts';
import { Client, DeadlineError } from './client.ts';
import { HttpsTransport, inClusterAccess } from './https-transport.ts';
import type { Access } from './https-transport.ts';
import { leases, pods } from './kinds.ts';
import { isExpired } from './transport.ts';
import type { WatchEvent } from './transport.ts';

type Handler = (response: ServerResponse, request: IncomingMessage) => void;

interface Wire {
  server: Server;
  access: Access & { port: number };
  transport: HttpsTransport;
  client: Client;
  clock: VirtualClock;
  seen: { line: string; request: IncomingMessage; body: unknown }[];
}

async function selfSigned(): Promise<{ cert: string; key: string }> {
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const names = new SubjectAlternativeNameExtension([
    { type: 'ip', value: '127.0.0.1' },
    { type: 'dns', value: 'kubernetes' },
  ]);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: 'CN=test',
    keys,
    signingAlgorithm: algorithm,
    extensions: [names],
  });
  return {
    cert: certificate.toString('pem'),
    key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

const identity = await selfSigned();
const a = { namespace: 'ns', name: 'a' };
const watchPods = { kind: pods, resourceVersion: '7', timeoutSeconds: 30 };
const answerWithPod: Handler = (response) => response.end(JSON.stringify(podNamed('a')));
const line = (type: string, object: object): string => `${JSON.stringify({ type, object })}\n`;

function connect(access: Access): Pick<Wire, 'transport' | 'client' | 'clock'> {
  const transport = new HttpsTransport(access);
  const clock = new VirtualClock();
  onTestFinished(() => transport.close());
  return { transport, clock, client: new Client({ transport, clock, timeoutMs: 500 }) };
}

async function serve(handle: Handler): Promise<Wire> {
  const seen: Wire['seen'] = [];
  const server = createServer(identity, (request, response) => {
    void text(request).then((body) => {
      seen.push({ line: `${request.method} ${request.url}`, request, body: body && JSON.parse(body) });
      handle(response, request);
      server.emit('handled', response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const access = {
    host: '127.0.0.1',
    port: (server.address() as AddressInfo).port,
    ca: identity.cert,
    token: 'secret',
  };
  return { server, access, seen, ...connect(access) };
}

function temporaryDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'transport-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

describe('requests', () => {
  it('spells each verb as the API expects, on one connection', async () => {
    const { client, seen } = await serve(answerWithPod);
    await client.get(leases, a);
    await client.get({ apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false }, a);
    await client.create(pods, podNamed('a'));
    await client.replaceStatus(pods, podNamed('a'));
    await client.patch(pods, a, { metadata: { labels: { é: null } } });
    await client.remove(pods, a, { uid: 'u', gracePeriodSeconds: 0 });
    await client.evict(a, { uid: 'u' });
    expect(seen).toMatchObject([
      { line: 'GET /apis/coordination.k8s.io/v1/namespaces/ns/leases/a' },
      { line: 'GET /api/v1/nodes/a' },
      { line: 'POST /api/v1/namespaces/ns/pods?fieldValidation=Strict', body: podNamed('a') },
      { line: 'PUT /api/v1/namespaces/ns/pods/a/status', body: podNamed('a') },
      { line: 'PATCH /api/v1/namespaces/ns/pods/a', body: { metadata: { labels: { é: null } } } },
      { line: 'DELETE /api/v1/namespaces/ns/pods/a', body: { preconditions: { uid: 'u' }, gracePeriodSeconds: 0 } },
      { line: 'POST /api/v1/namespaces/ns/pods/a/eviction', body: { deleteOptions: { preconditions: { uid: 'u' } } } },
    ]);
    expect(seen[4]?.request.headers['content-type']).toBe('application/merge-patch+json');
    expect(new Set(seen.map(({ request }) => request.socket)).size).toBe(1);
  });

  it('gives list items their type, keeps unknown fields and drops managed ones', async () => {
    const items = [{ metadata: { name: 'a', managedFields: [{}] }, novel: 1 }];
    const { client, seen } = await serve((response) =>
      response.end(
        JSON.stringify(seen.length === 1 ? { items, metadata: { continue: 'a+b=' } } : { items: null, metadata: {} }),
      ),
    );
    expect(await client.list(pods, { labelSelector: 'x=y' })).toEqual([
      { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' }, novel: 1 },
    ]);
    expect(seen[1]?.line).toBe('GET /api/v1/pods?labelSelector=x%3Dy&limit=500&continue=a%2Bb%3D');
  });

  it.each([
    { ...a, name: '' },
    { ...a, name: '..' },
    { ...a, name: 'a/status' },
    { ...a, namespace: '' },
    { name: 'a' },
  ])('sends nothing for %o, which would address something else', async (ref) => {
    const { client, seen } = await serve(answerWithPod);
    await expect(client.remove(pods, ref)).rejects.toThrow(/not a valid name|needs a namespace/);
    expect(seen).toEqual([]);
  });

  it.each([
    [409, {}, '{"reason":"AlreadyExists","message":"taken"}', { reason: 'AlreadyExists', message: 'taken' }],
    [429, { 'retry-after': '2' }, 'Too many requests\n', { retryAfterMs: 2000, message: 'Too many requests' }],
    [502, {}, '', { message: 'the API server answered 502' }],
  ])('turns a %i into an ApiError', async (code, headers, body, expected) => {
    const { client } = await serve((response) => response.writeHead(code, headers).end(body));
    await expect(client.get(pods, a)).rejects.toMatchObject({ name: 'ApiError', code, ...expected });
  });

  it('closes the socket of a call that stalls, and carries on with another', async () => {
    const { client, clock, server, seen } = await serve((response, request) => {
      if (seen.length === 1) response.write('{"half":');
      else answerWithPod(response, request);
    });
    const stalled = client.get(pods, a);
    const [response] = (await once(server, 'handled')) as [ServerResponse];
    await expect(clock.settle(stalled)).rejects.toBeInstanceOf(DeadlineError);
    await once(response, 'close');
    expect(await client.get(pods, a)).toEqual(podNamed('a'));
  });

  it('does not hold one instance up behind another that is saturated, and fails what is in flight on close', async () => {
    const { access, client, transport } = await serve((response, request) => {
      if (request.url?.includes('leases')) answerWithPod(response, request);
    });
    const stalled = Promise.allSettled(Array.from({ length: 70 }, () => client.get(pods, a)));
    expect(await connect(access).client.get(leases, a)).toBeDefined();
    transport.close();
    expect(new Set((await stalled).map(({ status }) => status))).toEqual(new Set(['rejected']));
    await expect(client.get(leases, a)).rejects.toThrow('closed');
  });
});

describe('access', () => {
  it('reads a rotated service-account token', async () => {
    const { access, seen } = await serve(answerWithPod);
    const directory = temporaryDirectory();
    writeFileSync(join(directory, 'ca.crt'), identity.cert);
    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(access.port) };
    const { client } = connect(inClusterAccess(env, directory));
    for (const token of ['first\n', 'second\n']) {
      writeFileSync(join(directory, 'token'), token);
      await client.get(pods, a);
    }
    expect(seen.map(({ request }) => request.headers.authorization)).toEqual(['Bearer first', 'Bearer second']);
  });

  it('has no fallback outside a pod', () => {
    expect(() => inClusterAccess({}, temporaryDirectory())).toThrow('not in a pod');
  });

  it('sends nothing to a server that another authority signed', async () => {
    const { access, seen } = await serve(answerWithPod);
    const { client } = connect({ ...access, ca: (await selfSigned()).cert });
    await expect(client.get(pods, a)).rejects.toThrow(/certificate/);
    expect(seen).toEqual([]);
  });

  it('checks the server’s name over a Unix socket', async () => {
    const socketPath = join(temporaryDirectory(), 'api.sock');
    const server = createServer(identity, (request, response) => answerWithPod(response, request));
    await once(server.listen(socketPath), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const get = (serverName: string): Promise<unknown> =>
      connect({ socketPath, serverName, ca: identity.cert, token: 't' }).client.get(pods, a);
    expect(await get('kubernetes')).toEqual(podNamed('a'));
    await expect(get('other')).rejects.toThrow(/altnames/);
  });
});

describe('watches', () => {
  const pod = podNamed('a', { resourceVersion: '8', annotations: { note: 'żółć' } });

  it('asks for bookmarks, and reads events that are split anywhere', async () => {
    const { transport, seen } = await serve((response) => {
      const stream = line('ADDED', pod) + line('BOOKMARK', { metadata: { resourceVersion: '9' } });
      for (const byte of Buffer.from(stream)) response.write(Buffer.of(byte));
      response.end();
    });
    const received: WatchEvent[] = [];
    await transport.watch(watchPods, (event) => received.push(event)).result;
    expect(received).toEqual([
      { type: 'ADDED', object: pod },
      { type: 'BOOKMARK', resourceVersion: '9' },
    ]);
    expect(seen[0]?.line).toBe(
      'GET /api/v1/pods?watch=true&allowWatchBookmarks=true&resourceVersion=7&timeoutSeconds=30',
    );
  });

  it.each<[string, Handler]>([
    ['as the status', (response) => response.writeHead(410).end('{"reason":"Expired"}')],
    ['inside a 200', (response) => response.write(line('ERROR', { code: 410, reason: 'Expired' }))],
  ])('reports a 410 that comes %s', async (_, handle) => {
    const { transport } = await serve(handle);
    await expect(transport.watch(watchPods, () => {}).result).rejects.toSatisfy(isExpired);
  });

  it.each<[string, Handler, RegExp]>([
    ['a garbled line', (response) => response.write(`{"password": hunter2\n${line('ADDED', pod)}`), /malformed JSON$/],
    ['a truncated line', (response) => response.end('{"type":"ADD'), /malformed JSON$/],
    ['a broken connection', (response) => response.write('{', () => response.destroy()), /aborted/],
  ])('fails on %s rather than skip an event', async (_, handle, message) => {
    const { transport } = await serve(handle);
    const received: WatchEvent[] = [];
    await expect(transport.watch(watchPods, (event) => received.push(event)).result).rejects.toThrow(message);
    expect(received).toEqual([]);
  });

  it('hangs up on a stream that stays silent past its timeout', async () => {
    const { client, clock, server } = await serve((response) => response.flushHeaders());
    const watch = client.watch(watchPods, () => {}, new AbortController().signal);
    const [response] = (await once(server, 'handled')) as [ServerResponse];
    await expect(clock.settle(watch)).rejects.toBeInstanceOf(DeadlineError);
    expect(clock.now()).toBe(35_000);
    await once(response, 'close');
  });

  it('delivers nothing after it is stopped', async () => {
    const { client } = await serve((response) => response.write(line('ADDED', pod) + line('DELETED', pod)));
    const running = new AbortController();
    const received: string[] = [];
    await client.watch(watchPods, ({ type }) => (received.push(type), running.abort()), running.signal);
    expect(received).toEqual(['ADDED']);
  });
});
