/** The API server's answers over HTTP, as objects, watch events and errors. */
import type { IncomingMessage } from 'node:http';
import type { Kind } from './kinds.ts';
import type { KubeObject } from './objects.ts';
import { ApiError } from './transport.ts';
import type { ApiRequest, ListPage, WatchEvent } from './transport.ts';

interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { retryAfterSeconds?: number };
}

export async function replyTo(request: ApiRequest, response: AsyncIterable<string>): Promise<unknown> {
  const reply = parseJson(await textOf(response));
  if (request.verb !== 'list') return tidy(reply as KubeObject, request.kind);
  const page = reply as ListPage;
  return { metadata: page.metadata, items: (page.items ?? []).map((item) => tidy(item, request.kind)) };
}

async function textOf(response: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of response) text += chunk;
  return text;
}

export async function* linesOf(response: AsyncIterable<string>): AsyncGenerator<string> {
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

export function toWatchEvent(line: string, kind: Kind): WatchEvent {
  const { type, object } = parseJson(line) as { type: WatchEvent['type'] | 'ERROR'; object: KubeObject & Status };
  if (type === 'ERROR') throw toApiError(object.code ?? 500, object);
  const resourceVersion = object.metadata.resourceVersion;
  if (!resourceVersion) throw new Error('the API server sent a watch event without a resourceVersion');
  return type === 'BOOKMARK' ? { type, resourceVersion } : { type, object: tidy(object, kind) };
}

export async function refusalOf(response: IncomingMessage): Promise<ApiError> {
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
