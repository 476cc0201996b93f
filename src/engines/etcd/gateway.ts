import { Agent, request } from 'node:http';
import { z } from 'zod';
import type { Reply } from './exchange.ts';
import { exchange } from './exchange.ts';
import { rootToken } from './tokens.ts';

const READ_MS = 2000;
/** Longer than etcd's own deadline for a proposal, at its default election timeout. */
const CHANGE_MS = 10_000;

/** Ids and terms stay decimal text, since they exceed 2^53. The gateway leaves out whatever is zero, false or empty. */
const uint64 = z.string().regex(/^[0-9]+$/);

export const status = z.object({
  header: z.object({ cluster_id: uint64.optional(), member_id: uint64 }),
  leader: uint64.optional(),
  raftIndex: uint64.default('0'),
  raftTerm: uint64.default('0'),
  isLearner: z.boolean().default(false),
});
export type Status = z.infer<typeof status>;

const member = z.object({ ID: uint64, peerURLs: z.array(z.string()), isLearner: z.boolean().default(false) });
export type Member = z.infer<typeof member>;
export const memberList = z.object({ members: z.array(member) });

const refusal = z.object({ message: z.string() });

/** etcd answered, and said no. */
class Refusal extends Error {
  override readonly name = 'Refusal';
}

/** Only its text tells one refusal from another: etcd's own client compares that too. */
export const isRefusal = (error: unknown, reason: string): boolean =>
  error instanceof Refusal && error.message.includes(reason);

export function jsonOf({ isOk, body }: Reply): unknown {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new Error(`etcd's answer is not JSON: ${body.trim().slice(0, 200)}`);
  }
  if (isOk) return json;
  throw new Refusal(refusal.safeParse(json).data?.message ?? body.slice(0, 200));
}

/** The JSON gateway of the etcd in this pod, on kept connections. */
export class Gateway {
  readonly #agent = new Agent({ keepAlive: true, maxFreeSockets: 2 });
  readonly #port: number;
  readonly #tokenKey: Buffer;

  constructor(port: number, tokenKey: Buffer) {
    this.#port = port;
    this.#tokenKey = tokenKey;
  }

  async status(signal: AbortSignal): Promise<Status> {
    return status.parse(await this.asRoot('maintenance/status', {}, signal, READ_MS));
  }

  async members(signal: AbortSignal): Promise<Member[]> {
    return memberList.parse(await this.asRoot('cluster/member/list', {}, signal, READ_MS)).members;
  }

  /** Whether a read through the quorum succeeds here. A learner answers this too, and a full member still counts. */
  async isHealthy(signal: AbortSignal): Promise<boolean> {
    const options = { ...this.#options(signal), path: '/health?exclude=NOSPACE' };
    return (await exchange(request(options), undefined, CHANGE_MS)).isOk;
  }

  asRoot(method: string, body: object, signal: AbortSignal, deadlineMs = CHANGE_MS): Promise<unknown> {
    return this.#post(method, body, { authorization: rootToken(this.#tokenKey) }, signal, deadlineMs);
  }

  /** A token that also opens the keys. etcd 3.4 tells its users' revision only at a login, which takes a quorum. */
  async administratorToken(signal: AbortSignal): Promise<string> {
    for (let revision = 1; ; revision++) {
      const authorization = rootToken(this.#tokenKey, revision);
      const read = this.#post('kv/range', { key: 'AA==', serializable: true }, { authorization }, signal, READ_MS);
      const isOld = await read.then(
        () => false,
        (error: unknown) => isRefusal(error, 'is old'),
      );
      if (!isOld) return authorization;
    }
  }

  anonymously(method: string, body: object, signal: AbortSignal): Promise<unknown> {
    return this.#post(method, body, {}, signal, CHANGE_MS);
  }

  close(): void {
    this.#agent.destroy();
  }

  async #post(
    method: string,
    body: object,
    headers: Record<string, string>,
    signal: AbortSignal,
    deadlineMs: number,
  ): Promise<unknown> {
    const options = { ...this.#options(signal), method: 'POST', path: `/v3/${method}`, headers };
    return jsonOf(await exchange(request(options), JSON.stringify(body), deadlineMs));
  }

  #options(signal: AbortSignal): { host: string; port: number; agent: Agent; signal: AbortSignal } {
    return { host: '127.0.0.1', port: this.#port, agent: this.#agent, signal };
  }
}
