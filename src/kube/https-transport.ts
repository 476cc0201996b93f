import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import type { Agent, AgentOptions, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { Agent as HttpsAgent, request as httpsRequest } from 'node:https';
import type { RequestOptions } from 'node:https';
import { join } from 'node:path';
import { linesOf, refusalOf, replyTo, toWatchEvent } from './http-replies.ts';
import { podToHttp, toHttp, watchToHttp } from './http-requests.ts';
import type { HttpRequest, PodRequest } from './http-requests.ts';
import type { ApiRequest, Call, Transport, WatchEvent, WatchRequest } from './transport.ts';

export type { PodRequest };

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
      (response) => replyTo(request, response),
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
