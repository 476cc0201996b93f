import { Agent, request } from 'node:http';
import { z } from 'zod';
import { parseJson } from '../../base/json.ts';
import { exchangeWith } from '../http-exchange.ts';
import { API_PORT } from './names.ts';

const READ_MS = 3000;
const CHANGE_MS = 20_000;
const CARRIES_SECRETS = /^\/(configs|authentication)/;

const fault = z.object({ code: z.string().regex(/^[A-Z_]+$/), message: z.string() }).partial();

/** EMQX answered, and said no. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly status: number;
  readonly body: string;

  constructor(path: string, status: number, body: string) {
    const { code, message } = parseJson(fault, body) ?? {};
    // EMQX quotes what it refuses, and after a crash whatever it was working on.
    const words = status >= 500 || CARRIES_SECRETS.test(path) ? code : message;
    super(`EMQX answered ${status}${words === undefined ? '' : `: ${words.slice(0, 300)}`}`);
    this.status = status;
    this.body = body;
  }
}

/** Most refusals share a status and a code, so only their text tells them apart. */
export const isRefusal = (error: unknown, reason: string): error is Refusal =>
  error instanceof Refusal && error.body.includes(reason);

/** For `catch`: takes that one refusal for success. */
export const forgiving =
  (reason: string) =>
  (error: unknown): undefined => {
    if (!isRefusal(error, reason)) throw error;
  };

/** The management API of the node in this pod, on kept connections. Paths are those below /api/v5. */
export class Api {
  /** EMQX closes a connection that has been idle for some seconds, and a call on that one would fail. */
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: 2, timeout: 2000 });
  readonly #host: string;
  readonly #key: string;

  constructor(host: string, key: string) {
    this.#host = host;
    this.#key = key;
  }

  async get<T>(path: string, shape: z.ZodType<T>, signal: AbortSignal): Promise<T> {
    const answer = parseJson(shape, await this.#exchange('GET', path, 'application/json', undefined, signal));
    if (answer === undefined) throw new Error(`EMQX's answer to GET ${path} is not what this agent knows`);
    return answer;
  }

  async send(method: 'POST' | 'PUT' | 'DELETE', path: string, body: unknown, signal: AbortSignal): Promise<void> {
    await this.#exchange(method, path, 'application/json', JSON.stringify(body), signal);
  }

  /** One root, as HOCON. */
  readConfiguration(root: string, signal: AbortSignal): Promise<string> {
    return this.#exchange('GET', `/configs?key=${encodeURIComponent(root)}`, 'text/plain', undefined, signal);
  }

  /** Replaces the roots that the text names, on every node. A merge could remove no key. */
  async replaceConfiguration(hocon: string, signal: AbortSignal): Promise<void> {
    await this.#exchange('PUT', '/configs?mode=replace&ignore_readonly=true', 'text/plain', hocon, signal);
  }

  close(): void {
    this.#agent.destroy();
  }

  async #exchange(
    method: string,
    path: string,
    type: string,
    body: string | undefined,
    signal: AbortSignal,
  ): Promise<string> {
    const deadlineMs = method === 'GET' ? READ_MS : CHANGE_MS;
    const headers = body === undefined ? { accept: type } : { 'content-type': type };
    const target = { host: this.#host, port: API_PORT, path: `/api/v5${path}`, auth: this.#key };
    const sent = request({ ...target, method, headers, agent: this.#agent, signal });
    const { status, body: answer } = await exchangeWith("EMQX's API", sent, body, deadlineMs);
    if (status >= 300) throw new Refusal(path, status, answer);
    return answer;
  }
}
