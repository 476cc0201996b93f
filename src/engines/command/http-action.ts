import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:http';
import type { Action } from '../../api/actions.ts';
import { systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { Outcome } from './outcome.ts';
import { FLOODED, lateBy, MAX_OUTPUT_LENGTH } from './outcome.ts';
import type { Variables } from './variables.ts';
import { inJsonString, LOOPBACK, substitute } from './variables.ts';

type HttpAction = NonNullable<Action['http']>;

function escapingFor(headers: Record<string, string>): ((value: string) => string) | undefined {
  const type = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
  if (/[/+]json\b/i.test(type)) return inJsonString;
  return /x-www-form-urlencoded/i.test(type) ? encodeURIComponent : undefined;
}

async function send(action: HttpAction, variables: Variables, signal: AbortSignal): Promise<IncomingMessage> {
  const { port, path, method = 'GET', headers = {}, body } = action;
  const content = body === undefined ? undefined : substitute(body, variables, escapingFor(headers));
  const sent = request({
    host: LOOPBACK,
    port,
    method,
    path: substitute(path, variables, encodeURIComponent),
    headers: {
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, substitute(value, variables)])),
      // Node would send the body of a GET or a DELETE with no length.
      ...(content !== undefined && { 'content-length': Buffer.byteLength(content) }),
    },
    agent: false,
    signal,
  });
  const [response] = (await once(sent.on('error', () => {}).end(content), 'response')) as [IncomingMessage];
  return response;
}

/** Asks the member's own pod. The body counts as stdout, and any status but 2xx as a failure. */
export async function call(
  action: HttpAction,
  variables: Variables,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Outcome> {
  const abort = new AbortController();
  const cancel = (): void => abort.abort();
  const cancelDeadline = systemClock.after(timeoutMs, cancel);
  signal.addEventListener('abort', cancel);
  let stdout = '';
  const ended = (fault: string | undefined): Outcome => ({ fault, stdout, stderr: '' });
  try {
    const response = await send(action, variables, abort.signal);
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      stdout += chunk;
      if (stdout.length > MAX_OUTPUT_LENGTH) return ended(FLOODED);
    }
    const { statusCode = 0 } = response;
    return ended(statusCode >= 200 && statusCode < 300 ? undefined : `got the status ${statusCode}`);
  } catch (error) {
    return ended(
      abort.signal.aborted ? lateBy(timeoutMs) : `got no answer from port ${action.port} (${messageOf(error)})`,
    );
  } finally {
    cancelDeadline();
    signal.removeEventListener('abort', cancel);
  }
}
