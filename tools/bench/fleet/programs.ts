/** The real programs that are measured, each in a process of its own. */
import type { ChildProcess } from 'node:child_process';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { DEFAULT_NAMESPACE } from '../../../src/install/manifest.ts';
import { bundle } from '../../image/operator-image.ts';
import { apiPort, controlPlaneAddress } from '../../lab/cluster/addresses.ts';
import { credentialFiles, kubeconfigPath } from '../../lab/cluster/credentials.ts';
import { repositoryRoot, state } from '../../lab/paths.ts';
import { kubectl } from '../../testbed/api.ts';
import type { Usage } from '../usage.ts';
import { usageOf } from '../usage.ts';

const LAG_STEP_MS = 50;
/** The worst case. By default only a few do at once. */
const EVERY_CLUSTER_ROLLS = '--max-concurrent-rollouts=999999';

/** Loaded before the operator. Whenever it is signalled, it tells the lag since the last time. */
const LAG_PROBE = `
  const delay = require('node:perf_hooks').monitorEventLoopDelay({ resolution: ${LAG_STEP_MS} });
  delay.enable();
  process.on('SIGUSR2', () => {
    const lags = [delay.percentile(99), delay.max].map((ns) => Math.max(0, ns / 1e6 - ${LAG_STEP_MS}));
    require('node:fs').writeSync(3, JSON.stringify(lags) + '\\n');
    delay.reset();
  });`;

export class Program {
  protected readonly child: ChildProcess;

  /** It dies with this process. */
  constructor(name: string, argv: string[], env: NodeJS.ProcessEnv = {}) {
    const log = openSync(join(state.logs, `${name}.log`), 'a');
    const options = { env: { PATH: process.env.PATH, ...env }, stdio: ['ignore' as const, log, log, 'pipe' as const] };
    this.child = spawn('setpriv', ['--pdeathsig', 'KILL', ...argv], options);
  }

  get usage(): Usage {
    return usageOf(this.child.pid ?? 0);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await once(this.child, 'exit');
  }
}

/** One of Kubernetes' own controllers, without its rate limits. */
export const startController = (name: string): Program =>
  new Program(name, [
    'kube-controller-manager',
    `--kubeconfig=${kubeconfigPath('controllers')}`,
    `--controllers=${name}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=10000',
    '--kube-api-burst=10000',
    '--concurrent-statefulset-syncs=16',
  ]);

export class Operator extends Program {
  /** In milliseconds: the 99th percentile, and the worst. */
  async lagSinceLastAsked(): Promise<number[]> {
    const lines = createInterface(this.child.stdio[3] as NodeJS.ReadableStream);
    this.child.kill('SIGUSR2');
    const [line] = (await once(lines, 'line')) as [string];
    lines.close();
    return JSON.parse(line) as number[];
  }
}

const podSpec = z.object({
  containers: z.tuple([
    z.object({ args: z.array(z.string()), env: z.array(z.object({ name: z.string(), value: z.string() })) }),
  ]),
});

/** Gives a function that starts the operator's bundle, with the arguments, environment and account that the chart gives it. */
export async function prepareOperator(directory: string): Promise<() => Operator> {
  const account = join(directory, 'run/secrets/kubernetes.io/serviceaccount');
  mkdirSync(account, { recursive: true });
  writeFileSync(
    join(account, 'token'),
    await kubectl(['create', 'token', '-n', DEFAULT_NAMESPACE, 'baton-operator', '--duration=6h']),
  );
  copyFileSync(credentialFiles.authority, join(account, 'ca.crt'));
  writeFileSync(join(directory, 'lag.cjs'), LAG_PROBE);
  await bundle(repositoryRoot, directory);
  const template = await kubectl([
    'get',
    'deployment/baton-operator',
    '-n',
    DEFAULT_NAMESPACE,
    '-o',
    'jsonpath={.spec.template.spec}',
  ]);
  const [container] = podSpec.parse(JSON.parse(template)).containers;
  const args = container.args.map((arg) => arg.replace(/^\/baton/, directory));
  const node = [process.execPath, '--require', join(directory, 'lag.cjs'), ...args, EVERY_CLUSTER_ROLLS];
  const mounted = ['unshare', '--mount', 'sh', '-ec', 'mount --bind "$0/run" /var/run; exec "$@"', directory, ...node];
  const env = {
    ...Object.fromEntries(container.env.map(({ name, value }) => [name, value])),
    KUBERNETES_SERVICE_HOST: controlPlaneAddress,
    KUBERNETES_SERVICE_PORT: String(apiPort),
  };
  return () => new Operator('operator', mounted, env);
}

const auditEvent = z.object({
  verb: z.string(),
  user: z.object({ username: z.string() }),
  objectRef: z.object({ resource: z.string(), subresource: z.string().optional() }),
  responseStatus: z.object({ code: z.number() }),
});

/** Gives a function that counts a user's writes since now, by what they were. Those to a Lease are left out. */
export function countWrites(user: string): () => Record<string, number> {
  const from = readFileSync(state.auditLog).length;
  return () => {
    const counts: Record<string, number> = {};
    const lines = readFileSync(state.auditLog).subarray(from).toString().split('\n').slice(0, -1);
    for (const line of lines.filter((one) => one.includes(user))) {
      const { verb, user: writer, objectRef, responseStatus } = auditEvent.parse(JSON.parse(line));
      if (!writer.username.endsWith(user) || objectRef.resource === 'leases') continue;
      const what = `${verb} ${[objectRef.resource, objectRef.subresource].filter(Boolean).join('/')}`;
      const key = responseStatus.code < 300 ? what : `${what}, refused`;
      counts[key] = (counts[key] ?? 0) + 1;
    }
    return counts;
  };
}
