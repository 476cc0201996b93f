import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { systemClock } from '../../src/base/clock.ts';
import { Client } from '../../src/kube/client.ts';
import { HttpsTransport } from '../../src/kube/https-transport.ts';
import { leases, pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { LEASE_NAME } from '../../src/operator/operator.ts';
import { apiAccess, inLab, podProcesses } from '../lab/lab.ts';
import { waitFor } from './waiting.ts';

const OPERATOR_NAMESPACE = 'baton-system';
const KUBECTL_MS = 90_000;

let current: { token: unknown; client: Client } | undefined;

/** An admin's client for the lab that is up now. */
export function api(): Client {
  const access = apiAccess();
  if (current?.token !== access.token || !current) {
    const client = new Client({ transport: new HttpsTransport(access), clock: systemClock, timeoutMs: 30_000 });
    current = { token: access.token, client };
  }
  return current.client;
}

/** Gives kubectl's output, or fails with what it said. */
export async function kubectl(args: string[], input = ''): Promise<string> {
  const command = inLab(['kubectl', ...args]);
  const child = spawn(command.file, command.args, { env: command.env, timeout: KUBECTL_MS });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`kubectl ${args.join(' ')} failed: ${stderr.trim()}`);
  return stdout.trim();
}

/** Signals the pod's processes whose command line matches. It is an error if there is none. */
export function signalProcesses(pod: Pod, command: RegExp, signal: NodeJS.Signals): number[] {
  const pids = podProcesses(pod.metadata.uid ?? '').flatMap((found) =>
    command.test(found.command) ? [found.pid] : [],
  );
  if (pids.length === 0) throw new Error(`No process of ${pod.metadata.name} matches ${String(command)}`);
  for (const pid of pids) process.kill(pid, signal);
  return pids;
}

function operatorPods(): Promise<Pod[]> {
  return api().list(pods, { namespace: OPERATOR_NAMESPACE, labelSelector: 'app.kubernetes.io/name=baton-operator' });
}

export function activeOperator(): Promise<Pod> {
  return waitFor('an operator to hold the Lease', async () => {
    const lease = await api().get(leases, { namespace: OPERATOR_NAMESPACE, name: LEASE_NAME });
    const holder = (await operatorPods()).find(({ metadata }) => metadata.name === lease?.spec?.holderIdentity);
    return holder?.metadata.deletionTimestamp ? undefined : holder;
  });
}
