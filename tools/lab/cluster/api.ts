import { systemClock } from '../../../src/base/clock.ts';
import { Client } from '../../../src/kube/client.ts';
import { HttpsTransport } from '../../../src/kube/https-transport.ts';
import { exec } from '../system/exec.ts';
import { accessAs, kubeconfigPath } from './credentials.ts';
import { inControlNetwork } from './network.ts';
import { searchPath, state } from '../paths.ts';

/** Settings that would turn kubectl or helm to another cluster, or to a proxy that the lab cannot reach. */
const foreignSetting = /^(KUBERNETES_|HELM_KUBE|HELM_NAMESPACE$|HELM_DRIVER|(https?|all)_proxy$)/i;

export function clientEnvironment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !foreignSetting.test(name))),
    KUBECACHEDIR: state.clientCache,
    KUBECONFIG: kubeconfigPath('admin'),
    PATH: searchPath(),
  };
}

/** Runs kubectl or helm against the lab. */
export function runClient(argv: readonly string[], input?: string): Promise<string> {
  return exec(inControlNetwork(argv), { env: clientEnvironment(), input });
}

const APPLY = ['kubectl', 'apply', '--server-side', '--force-conflicts', '--filename'];

export async function applyManifest(path: string): Promise<void> {
  await runClient([...APPLY, path]);
}

export async function applyObjects(items: object[]): Promise<void> {
  await runClient([...APPLY, '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
}

export async function withAdmin<T>(use: (client: Client) => Promise<T>): Promise<T> {
  const transport = new HttpsTransport(accessAs('admin'));
  try {
    return await use(new Client({ transport, clock: systemClock, timeoutMs: 20_000 }));
  } finally {
    transport.close();
  }
}
