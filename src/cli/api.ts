import { systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { Client, DeadlineError } from '../kube/client.ts';
import { HttpsTransport } from '../kube/https-transport.ts';
import type { PodRequest } from '../kube/https-transport.ts';
import { ApiError, isExpired, isForbidden, isTooManyRequests } from '../kube/transport.ts';
import type { Call, Transport } from '../kube/transport.ts';
import { CliError } from './errors.ts';
import type { ApiFlags } from './flags.ts';
import { loadProfile } from './kubeconfig/load.ts';
import { routeTo, serverOf } from './kubeconfig/route.ts';

export interface Api {
  client: Client;
  readPod(request: PodRequest, onLine: (line: string) => void): Call<void>;
  /** How long one call may take. `readPod` leaves that to its caller. */
  timeoutMs: number;
  /** Its name in the kubeconfig. Unset in a pod. */
  context?: string;
  namespace: string;
  /** By `-n`, rather than by the context or the default. */
  isNamespaceGiven: boolean;
}

/** The server gave no answer. It may give one later. */
class UnreachableError extends CliError {}

const DEFAULT_REQUEST_SECONDS = 15;

/** The API server that kubectl would reach with these flags. There is no default server. */
export async function openApi(flags: ApiFlags): Promise<Api> {
  const profile = loadProfile(flags, process.env);
  const https = new HttpsTransport(await routeTo(profile, flags));
  const server = serverOf(profile).origin;
  const explained = <T>({ result, cancel }: Call<T>, listed?: string): Call<T> => ({
    cancel,
    result: result.catch((error: unknown) => Promise.reject(explain(error, server, listed))),
  });
  const transport: Transport = {
    request: (request) =>
      explained(https.request(request), request.verb === 'list' ? request.kind.apiVersion : undefined),
    watch: (request, onEvent) => explained(https.watch(request, onEvent)),
  };
  const timeoutMs = (flags.requestTimeout ?? DEFAULT_REQUEST_SECONDS) * 1000;
  return {
    client: new Client({ transport, clock: systemClock, timeoutMs }),
    readPod: (request, onLine) => explained(https.readPod(request, onLine)),
    timeoutMs,
    context: profile.context,
    namespace: flags.namespace || profile.namespace || 'default',
    isNamespaceGiven: Boolean(flags.namespace),
  };
}

/** `listed` is the API version of a list. A list is missing only where its whole kind is. */
function explain(error: unknown, server: string, listed: string | undefined): unknown {
  if (error instanceof ApiError) {
    if (error.code === 401)
      return new CliError(`${server} does not accept your credentials: log in again, or check the kubeconfig's user`);
    if (error.code === 404 && listed?.startsWith('baton.dev/'))
      return new CliError(`Baton is not installed at ${server}: install its chart, or choose another --context`);
    return error;
  }
  // Failures of the network and of TLS have a code. One for several addresses has no message.
  const { code } = error as NodeJS.ErrnoException;
  if (code?.startsWith('ERR_OSSL'))
    return new CliError(`the kubeconfig's client certificate or key cannot be used: ${messageOf(error)}`);
  return code ? new UnreachableError(`cannot reach the API server at ${server}: ${messageOf(error) || code}`) : error;
}

/** Whether the same call may well succeed in a moment. */
export function isPassing(error: unknown): boolean {
  if (error instanceof ApiError) return error.code >= 500 || isTooManyRequests(error) || isExpired(error);
  return error instanceof UnreachableError || error instanceof DeadlineError;
}

/** For what a command can do without. */
export function unlessForbidden<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => (isForbidden(error) ? undefined : Promise.reject(error)));
}
