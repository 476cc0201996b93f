import 'reflect-metadata';
import { SubjectAlternativeNameExtension, X509CertificateGenerator } from '@peculiar/x509';
import { KeyObject, webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { labelMatcher } from '../../src/kube/label-selector.ts';
import { keyOf } from '../../src/kube/objects.ts';

export async function selfSigned(name, addresses = []) {
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const names = [{ type: 'dns', value: name }, ...addresses.map((value) => ({ type: 'ip', value }))];
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: `CN=${name}`,
    keys,
    signingAlgorithm: algorithm,
    extensions: [new SubjectAlternativeNameExtension(names)],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: certificate.toString('pem'), key };
}

export const base64 = (value) => Buffer.from(value).toString('base64');

/** A folder that lasts as long as the test. `write` gives the file's path. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'baton-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content.constructor === Object ? JSON.stringify(content) : content, { mode: 0o700 });
    return path;
  };
  return { folder, write };
}

export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

export const kubeconfig = (cluster, user = {}, context = {}) => ({
  clusters: [{ name: 'mock', cluster }],
  users: [{ name: 'mock', user }],
  contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock', ...context } }],
  'current-context': 'mock',
});

const pluralOf = ({ kind }) => `${kind.toLowerCase()}s`;

function selectorOf(plural, namespace, query) {
  const fields =
    query
      .get('fieldSelector')
      ?.split(',')
      .map((pair) => pair.split('=')) ?? [];
  const hasLabels = labelMatcher(query.get('labelSelector') ?? undefined);
  return (object) =>
    pluralOf(object) === plural &&
    (!namespace || object.metadata.namespace === namespace) &&
    fields.every(([path, value]) => path.split('.').reduce((holder, key) => holder?.[key], object) === value) &&
    hasLabels(object.metadata.labels);
}

/** As much of an API server as the CLI asks for, on loopback. It validates nothing. */
export class MockApi {
  objects = [];
  /** By `POD/PATH`, where the path `log` is the pod's log. */
  pages = {};
  /** Requests whose URL matches get this status code. */
  refusals = [];
  /** Requests whose URL matches get no answer. */
  silences = [];
  requests = [];
  watches = new Set();
  #version = 100;
  #changes = [];

  static async start(objects = []) {
    const mock = new MockApi();
    const identity = await selfSigned('api.test', ['127.0.0.1']);
    const server = createServer({ ...identity, requestCert: true, rejectUnauthorized: false });
    server.on('request', (request, response) => void mock.#serve(request, response));
    mock.port = await listen(server);
    mock.ca = identity.cert;
    mock.cluster = { server: `https://127.0.0.1:${mock.port}`, 'certificate-authority-data': base64(identity.cert) };
    mock.env = { KUBECONFIG: scratch().write('config', kubeconfig(mock.cluster, { token: 't' })) };
    for (const object of objects) mock.put(object);
    return mock;
  }

  get writes() {
    return this.requests.filter(({ method, url }) => method !== 'GET' && !url.includes('dryRun=All'));
  }

  put(object, type = 'MODIFIED') {
    const defaults = { uid: object.metadata.name, creationTimestamp: new Date().toISOString() };
    const stored = { ...object, metadata: { ...defaults, ...object.metadata, resourceVersion: `${++this.#version}` } };
    const others = this.objects.filter((one) => one.kind !== object.kind || keyOf(one) !== keyOf(object));
    this.objects = type === 'DELETED' ? others : [...others, stored];
    this.#changes.push({ type, object: stored });
    for (const watch of this.watches) watch.emit('change', { type, object: stored });
    return stored;
  }

  async #serve(request, response) {
    const { method, url, headers, socket } = request;
    const body = JSON.parse((await text(request)) || 'null');
    this.requests.push({
      method,
      url,
      headers,
      body,
      time: Date.now(),
      client: socket.getPeerCertificate()?.subject?.CN,
    });
    const reply = (code, value) =>
      response.writeHead(code).end(typeof value === 'string' ? value : JSON.stringify(value));
    if (this.silences.some((pattern) => pattern.test(url))) return undefined;
    const refusal = this.refusals.find(([pattern]) => pattern.test(url));
    if (refusal) return reply(refusal[1], { message: 'refused by the mock' });
    const { pathname, searchParams } = new URL(url, 'https://api.test');
    const [, namespace, plural, name, rest] = /\/v1\w*(?:\/namespaces\/([^/]+))?\/(\w+)(?:\/([^/:]+))?(.*)/.exec(
      pathname,
    );
    if (rest) {
      const page = this.pages[`${name}/${rest.split('/').at(-1)}`];
      return reply(page === undefined ? 503 : 200, page ?? {});
    }
    const selects = selectorOf(plural, namespace, searchParams);
    if (searchParams.has('watch')) {
      const since = Number(searchParams.get('resourceVersion'));
      const tell = (change) => selects(change.object) && response.write(`${JSON.stringify(change)}\n`);
      this.watches.add(response.on('change', tell).on('close', () => this.watches.delete(response)));
      response.flushHeaders();
      return this.#changes.filter(({ object }) => Number(object.metadata.resourceVersion) > since).forEach(tell);
    }
    if (method === 'PUT') return reply(200, body);
    if (method === 'POST') return reply(201, searchParams.has('dryRun') ? body : this.put(body));
    const items = this.objects.filter((one) => selects(one) && (!name || one.metadata.name === name));
    if (!name) return reply(200, { items, metadata: { resourceVersion: `${this.#version}` } });
    if (!items[0]) return reply(404, { message: 'not found' });
    return reply(
      200,
      method === 'PATCH' ? this.put({ ...items[0], spec: { ...items[0].spec, ...body.spec } }) : items[0],
    );
  }
}
