import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import type { Agent, AgentOptions, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest } from 'node:https';
import type { RequestOptions } from 'node:https';
import { join } from 'node:path';
import { pods } from './kinds.ts';
import type { Kind } from './kinds.ts';
import type { KubeObject, Ref } from './objects.ts';
import { ApiError } from './transport.ts';
import type { ApiRequest, Call, ListPage, Transport, WatchEvent, WatchRequest } from './transport.ts';

export type Access = ({ host: string; port: number } | { socketPath: string; serverName: string }) & {
  ca: string | Buffer;
  /** A function is asked on every call, because service-account tokens rotate. */
  token: string | (() => string);
};

/** Any way to a server, for what an `Access` cannot say: client certificates, proxies and the like. */
export interface Route {
  newPool(options: AgentOptions): Agent;
  /** Asked on every call, because credentials expire. `path` is put before the call's own. */
  options(): Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };
}

export type PodRequest = Required<Ref> &
  ({ log: Record<string, string | number | boolean | undefined> } | { port: number; path: string });

interface HttpRequest {
  contentType?: string;
  method: string;
  path: string;
  body?: object;
}

interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { retryAfterSeconds?: number };
}

const maxRequestSockets = 64;
/** Below the API server's 90 s, so that a request never races the server's closing of an idle socket. */
const idleSocketMs = 60_000;
const tcpKeepAliveMs = 5000;

export function inClusterAccess(
  env: NodeJS.ProcessEnv = process.env,
  accountDirectory = '/var/run/secrets/kubernetes.io/serviceaccount',
): Access {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) throw new Error('not in a pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT must be set');
  return {
    host,
    port: Number(port),
    ca: readFileSync(join(accountDirectory, 'ca.crt')),
    token: () => readFileSync(join(accountDirectory, 'token'), 'utf8').trim(),
  };
}

function routeOf(access: Access): Route {
  return {
    newPool: (options) => new HttpsAgent(options),
    options: () => ({
      ...('socketPath' in access
        ? { socketPath: access.socketPath, host: access.serverName }
        : { host: access.host, port: access.port }),
      ca: access.ca,
      headers: { authorization: `Bearer ${typeof access.token === 'string' ? access.token : access.token()}` },
    }),
  };
}

/** Each instance has its own connections, so urgent calls get a lane by getting an instance. */
export class HttpsTransport implements Transport {
  readonly #route: Route;
  readonly #requestPool: Agent;
  /** Apart from the pool, where watches would hold sockets that requests wait for. */
  readonly #watchSockets: Agent;
  readonly #inFlight = new Set<ClientRequest>();
  #closed = false;

  constructor(access: Access | Route) {
    this.#route = 'newPool' in access ? access : routeOf(access);
    this.#requestPool = this.#route.newPool({
      keepAlive: true,
      keepAliveMsecs: tcpKeepAliveMs,
      maxSockets: maxRequestSockets,
      timeout: idleSocketMs,
    });
    this.#watchSockets = this.#route.newPool({ keepAlive: false });
  }

  request(request: ApiRequest): Call<unknown> {
    return this.#call(
      this.#requestPool,
      () => toHttp(request),
      async (response) => {
        const reply = parseJson(await textOf(response));
        if (request.verb !== 'list') return tidy(reply as KubeObject, request.kind);
        const page = reply as ListPage;
        return { metadata: page.metadata, items: (page.items ?? []).map((item) => tidy(item, request.kind)) };
      },
    );
  }

  watch(request: WatchRequest, onEvent: (event: WatchEvent) => void): Call<void> {
    let cancelled = false;
    const call = this.#call(
      this.#watchSockets,
      () => watchToHttp(request),
      async (response) => {
        response.socket.setKeepAlive(true, tcpKeepAliveMs);
        for await (const line of linesOf(response)) {
          if (cancelled) return;
          if (line !== '') onEvent(toWatchEvent(line, request.kind));
        }
      },
    );
    return {
      result: call.result,
      cancel: () => {
        cancelled = true;
        call.cancel();
      },
    };
  }

  /** Reads text from a pod: its log, or a page of one of its ports. */
  readPod(request: PodRequest, onLine: (line: string) => void): Call<void> {
    return this.#call(
      'log' in request ? this.#watchSockets : this.#requestPool,
      () => podToHttp(request),
      async (response) => {
        for await (const line of linesOf(response)) onLine(line);
      },
    );
  }

  /** Fails every call in flight, and every later one. */
  close(): void {
    this.#closed = true;
    for (const outgoing of this.#inFlight) outgoing.destroy(new Error('the transport is closed'));
    this.#requestPool.destroy();
    this.#watchSockets.destroy();
  }

  #call<T>(agent: Agent, describe: () => HttpRequest, read: (response: IncomingMessage) => Promise<T>): Call<T> {
    let outgoing: ClientRequest | undefined;
    const result = new Promise<IncomingMessage>((resolve, reject) => {
      outgoing = this.#send(agent, describe()).on('response', resolve).on('error', reject);
    }).then(async (response) => {
      response.setEncoding('utf8');
      if ((response.statusCode ?? 0) >= 300) throw await refusalOf(response);
      return read(response);
    });
    return { result, cancel: () => outgoing?.destroy() };
  }

  #send(agent: Agent, { method, path, body, contentType = 'application/json' }: HttpRequest): ClientRequest {
    if (this.#closed) throw new Error('the transport is closed');
    const options = this.#route.options();
    const payload = body && JSON.stringify(body);
    const outgoing = (options.protocol === 'http:' ? httpRequest : httpsRequest)({
      ...options,
      agent,
      method,
      path: (options.path ?? '') + path,
      headers: {
        accept: 'application/json',
        ...options.headers,
        // Node frames no body of a DELETE unless it is told the length.
        ...(payload && {
          'content-length': Buffer.byteLength(payload),
          'content-type': contentType,
        }),
      },
    });
    this.#inFlight.add(outgoing);
    return outgoing.on('close', () => this.#inFlight.delete(outgoing)).end(payload);
  }
}

function toHttp(request: ApiRequest): HttpRequest {
  const collection = collectionPath(request.kind, request.namespace);
  if (request.verb === 'list') {
    const { labelSelector, fieldSelector, limit } = request;
    return {
      method: 'GET',
      path: collection + query({ labelSelector, fieldSelector, limit, continue: request.continue }),
    };
  }
  const { kind, namespace, name } = request;
  if (kind.namespaced && !namespace) throw new Error(`${kind.kind} "${name}" needs a namespace`);
  const path = `${collection}/${segment(name)}${'subresource' in request && request.subresource ? `/${request.subresource}` : ''}`;
  const dryRun = 'dryRun' in request && request.dryRun ? 'All' : undefined;
  switch (request.verb) {
    case 'get':
      return { method: 'GET', path };
    case 'create':
      // Otherwise a misspelt field in something that a user wrote would be dropped without a word.
      return { method: 'POST', path: collection + query({ fieldValidation: 'Strict', dryRun }), body: request.body };
    case 'replace':
      return { method: 'PUT', path: path + query({ dryRun }), body: request.body };
    case 'patch': {
      // A plain merge would replace the whole list of containers.
      const merge = request.subresource === 'resize' ? 'strategic-merge' : 'merge';
      return { method: 'PATCH', path, body: request.body, contentType: `application/${merge}-patch+json` };
    }
    case 'apply': {
      const forced = query({ fieldManager: 'baton', force: true });
      return { method: 'PATCH', path: path + forced, body: request.body, contentType: 'application/apply-patch+yaml' };
    }
    case 'delete': {
      const { uid, resourceVersion, gracePeriodSeconds, orphans } = request;
      const propagationPolicy = orphans ? 'Orphan' : 'Background';
      const options = { preconditions: { uid, resourceVersion }, gracePeriodSeconds, propagationPolicy };
      return { method: 'DELETE', path, body: { apiVersion: 'v1', kind: 'DeleteOptions', ...options } };
    }
    case 'evict': {
      const eviction = { metadata: { name, namespace }, deleteOptions: { preconditions: { uid: request.uid } } };
      return {
        method: 'POST',
        path: `${path}/eviction`,
        body: { apiVersion: 'policy/v1', kind: 'Eviction', ...eviction },
      };
    }
  }
}

function watchToHttp(request: WatchRequest): HttpRequest {
  const { kind, namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds } = request;
  const parameters = {
    watch: true,
    allowWatchBookmarks: true,
    labelSelector,
    fieldSelector,
    resourceVersion,
    timeoutSeconds,
  };
  return { method: 'GET', path: collectionPath(kind, namespace) + query(parameters) };
}

function podToHttp(request: PodRequest): HttpRequest {
  const pod = `${collectionPath(pods, request.namespace)}/${segment(request.name)}`;
  const rest = 'log' in request ? `/log${query(request.log)}` : `:${request.port}/proxy${request.path}`;
  return { method: 'GET', path: pod + rest };
}

function collectionPath(kind: Kind, namespace: string | undefined): string {
  const group = kind.apiVersion.includes('/') ? 'apis' : 'api';
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `/${group}/${kind.apiVersion}${scope}/${kind.plural}`;
}

/** Such a name would address something else: an empty one turns a delete into that of the whole collection. */
function segment(name: string): string {
  if (!name || /^\.\.?$|[/%]/.test(name)) throw new Error(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}

function query(parameters: Record<string, string | number | boolean | undefined>): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value !== undefined) search.set(name, String(value));
  return search.size > 0 ? `?${search.toString()}` : '';
}

async function textOf(response: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of response) text += chunk;
  return text;
}

async function* linesOf(response: AsyncIterable<string>): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of response) {
    const lines = (partial + chunk).split('\n');
    partial = lines.pop() ?? '';
    yield* lines;
  }
  if (partial !== '') yield partial;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be part of a Secret.
    throw new Error('the API server sent malformed JSON');
  }
}

/** Gives listed and watched objects one shape: list items lack their type. Managed fields are only dead weight. */
function tidy(object: KubeObject & { metadata: { managedFields?: unknown } }, kind: Kind): KubeObject {
  object.apiVersion ??= kind.apiVersion;
  object.kind ??= kind.kind;
  if (object.metadata?.managedFields) object.metadata.managedFields = undefined;
  return object;
}

function toWatchEvent(line: string, kind: Kind): WatchEvent {
  const { type, object } = parseJson(line) as { type: WatchEvent['type'] | 'ERROR'; object: KubeObject & Status };
  if (type === 'ERROR') throw toApiError(object.code ?? 500, object);
  const resourceVersion = object.metadata.resourceVersion;
  if (!resourceVersion) throw new Error('the API server sent a watch event without a resourceVersion');
  return type === 'BOOKMARK' ? { type, resourceVersion } : { type, object: tidy(object, kind) };
}

async function refusalOf(response: IncomingMessage): Promise<ApiError> {
  const status = statusIn(await textOf(response));
  const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
  return toApiError(response.statusCode ?? 500, { ...status, details: { retryAfterSeconds } });
}

/** Proxies, and the server's own load shedding, answer in plain text. */
function statusIn(text: string): Status {
  try {
    return JSON.parse(text) as Status;
  } catch {
    return { message: text.trim().slice(0, 200) };
  }
}

function toApiError(code: number, { reason, message, details }: Status): ApiError {
  const seconds = details?.retryAfterSeconds;
  return new ApiError(
    code,
    reason ?? 'Unknown',
    message || `the API server answered ${code}`,
    seconds && seconds * 1000,
  );
}
