import type { Cancel } from '../base/clock.ts';
import type { Kind } from './kinds.ts';
import type { KubeObject } from './objects.ts';

interface Collection {
  kind: Kind;
  namespace?: string;
}

interface Named extends Collection {
  name: string;
}

export type ApiRequest =
  | (Named & { verb: 'get' })
  | (Collection & { verb: 'list'; labelSelector?: string; fieldSelector?: string; limit: number; continue?: string })
  | (Named & { verb: 'create'; body: KubeObject; dryRun?: boolean })
  | (Named & { verb: 'replace'; subresource?: 'status'; body: KubeObject; dryRun?: boolean })
  | (Named & { verb: 'patch'; subresource?: 'status' | 'resize'; body: object })
  | (Named & { verb: 'apply'; body: KubeObject })
  | (Named & { verb: 'delete'; uid?: string; resourceVersion?: string; gracePeriodSeconds?: number; orphans?: true })
  | (Named & { verb: 'evict'; uid?: string });

export interface ListPage<T extends KubeObject = KubeObject> {
  items: T[];
  metadata: { resourceVersion: string; continue?: string };
}

export interface WatchRequest extends Collection {
  labelSelector?: string;
  fieldSelector?: string;
  resourceVersion: string;
  /** When the server should end the stream. */
  timeoutSeconds: number;
}

export type WatchEvent<T extends KubeObject = KubeObject> =
  | { type: 'ADDED' | 'MODIFIED' | 'DELETED'; object: T }
  | { type: 'BOOKMARK'; resourceVersion: string };

/** A call in flight. After `cancel` no event is delivered, and `result` need never settle. */
export interface Call<T> {
  result: Promise<T>;
  cancel: Cancel;
}

/** Carries calls to an API server. It has no deadlines and no retries, and what it returns must not be mutated. */
export interface Transport {
  /** Gives a `ListPage` for a list, and otherwise the object or a Status. A refusal is an `ApiError`. */
  request(request: ApiRequest): Call<unknown>;
  /** Resolves when the server ends the stream. An error inside the stream is an `ApiError` too. */
  watch(request: WatchRequest, onEvent: (event: WatchEvent) => void): Call<void>;
}

/** The server answered, and refused. Any other error leaves it unknown whether a write happened. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly code: number;
  readonly reason: string;
  readonly retryAfterMs: number | undefined;

  constructor(code: number, reason: string, message: string, retryAfterMs?: number) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }
}

export function isForbidden(error: unknown): boolean {
  return error instanceof ApiError && error.code === 403;
}

export function isNotFound(error: unknown): boolean {
  return error instanceof ApiError && error.code === 404;
}

/** A precondition failed: the object changed, or was replaced by a namesake. */
export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 409 && error.reason !== 'AlreadyExists';
}

export function isAlreadyExists(error: unknown): boolean {
  return error instanceof ApiError && error.code === 409 && error.reason === 'AlreadyExists';
}

/** The server no longer has the history that a watch or a paged list asked for. */
export function isExpired(error: unknown): boolean {
  return error instanceof ApiError && error.code === 410;
}

/** The server is shedding load, or a disruption budget refused an eviction. */
export function isTooManyRequests(error: unknown): boolean {
  return error instanceof ApiError && error.code === 429;
}

export function retryAfterMsOf(error: unknown): number | undefined {
  return error instanceof ApiError ? error.retryAfterMs : undefined;
}
