import type { Registry } from 'prom-client';
import { Counter, Histogram } from 'prom-client';
import type { Clock } from '../../base/clock.ts';
import type { Call, Transport } from '../../kube/transport.ts';
import { ApiError } from '../../kube/transport.ts';

/** Gives what counts and times the calls of a transport. */
export function meterApiCalls(registry: Registry, clock: Clock): (transport: Transport) => Transport {
  const registers = [registry];
  const calls = new Counter({
    name: 'baton_operator_api_requests_total',
    help: 'Calls to the API server. The result is success, the status code of a refusal, or no_answer.',
    labelNames: ['verb', 'resource', 'result'],
    registers,
  });
  const durations = new Histogram({
    name: 'baton_operator_api_request_duration_seconds',
    help: 'How long calls to the API server took. Watches are left out.',
    labelNames: ['verb'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 3, 15],
    registers,
  });

  function metered<T>(call: Call<T>, verb: string, resource: string): Call<T> {
    const since = clock.now();
    let isCounted = false;
    const count = (result: string): void => {
      if (isCounted) return;
      isCounted = true;
      calls.inc({ verb, resource, result });
      if (verb !== 'watch') durations.observe({ verb }, (clock.now() - since) / 1000);
    };
    call.result.then(
      () => count('success'),
      (error: unknown) => count(error instanceof ApiError ? String(error.code) : 'no_answer'),
    );
    // A call that misses its deadline is cancelled, and may never settle.
    const cancel = (): void => {
      count('no_answer');
      call.cancel();
    };
    return { result: call.result, cancel };
  }

  return (transport) => ({
    request: (request) => metered(transport.request(request), request.verb, request.kind.plural),
    watch: (request, onEvent) => metered(transport.watch(request, onEvent), 'watch', request.kind.plural),
  });
}
