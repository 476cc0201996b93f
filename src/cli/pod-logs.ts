import type { PodRequest } from '../kube/https-transport.ts';
import type { Api } from './api.ts';
import { CliError } from './errors.ts';

/** The request timeout counts from the last line, so that a long log is not cut short. */
export function readToEnd(api: Api, request: PodRequest, onLine: (line: string) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new CliError(`the log did not come within ${api.timeoutMs / 1000} s: its node may be down`));
      call.cancel();
    }, api.timeoutMs);
    const call = api.readPod(request, (line) => {
      onLine(line);
      timer.refresh();
    });
    call.result.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
