import { existsSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { messageOf } from '../../../src/base/logger.ts';
import { serviceAccounts } from '../../../src/kube/kinds.ts';
import { state } from '../paths.ts';
import { destroyGroup } from '../system/cgroups.ts';
import { assertRunning, daemonScript, ensureDaemon, isRunning } from '../system/daemons.ts';
import { together, waitFor } from '../system/wait.ts';
import { apiPort, controlPlaneAddress, serviceRange } from './addresses.ts';
import { withAdmin } from './api.ts';
import { accessAs, credentialFiles, kubeconfigPath } from './credentials.ts';
import { inControlNetwork } from './network.ts';

const start = (name: string, argv: string[]): Promise<void> => ensureDaemon(name, inControlNetwork(argv));

export async function startApiAndStore(): Promise<void> {
  await together([
    start('etcd', ['etcd', `--data-dir=${state.etcd}`, '--logger=zap', '--log-level=warn']),
    start('api-relay', daemonScript('relay', state.apiSocket, `${controlPlaneAddress}:${apiPort}`)),
  ]);
  await startApiServer();
}

/** One copy of each runs, so it needs no lease. */
const alone = ['--leader-elect=false', '--secure-port=0'];

/** Starts whatever part is not running, and returns once the API server is ready. */
export async function startControlPlane(): Promise<void> {
  await startApiAndStore();
  await together([
    start('controllers', [
      'kube-controller-manager',
      `--kubeconfig=${kubeconfigPath('controllers')}`,
      `--root-ca-file=${credentialFiles.authority}`,
      `--service-account-private-key-file=${credentialFiles.serviceAccountKey}`,
      `--flex-volume-plugin-dir=${join(state.config, 'volume-plugins')}`,
      ...alone,
    ]),
    start('scheduler', ['kube-scheduler', `--kubeconfig=${kubeconfigPath('scheduler')}`, ...alone]),
    start('dns', ['coredns', '-conf', writeConfig('Corefile', corefile())]),
    start('provisioner', daemonScript('provisioner')),
  ]);
}

/** No pod is admitted to a namespace until the controller manager has made its default account. */
export async function awaitControllers(): Promise<void> {
  await withAdmin((client) =>
    waitFor('the controller manager', 60_000, async () => {
      for (const name of ['controllers', 'scheduler', 'dns', 'provisioner']) assertRunning(name);
      const account = await client.get(serviceAccounts, { namespace: 'default', name: 'default' });
      return account ? undefined : 'the default service account does not exist';
    }),
  );
}

async function startApiServer(): Promise<void> {
  await start('api-server', [
    'kube-apiserver',
    `--advertise-address=${controlPlaneAddress}`,
    `--audit-log-path=${state.auditLog}`,
    '--audit-log-maxsize=4096',
    `--audit-policy-file=${writeConfig('audit.json', JSON.stringify(auditPolicy))}`,
    '--authorization-mode=RBAC',
    `--cert-dir=${state.config}`,
    '--etcd-servers=http://127.0.0.1:2379',
    '--kubelet-preferred-address-types=InternalIP',
    `--secure-port=${apiPort}`,
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${credentialFiles.serviceAccountKey}`,
    `--service-account-signing-key-file=${credentialFiles.serviceAccountKey}`,
    `--service-cluster-ip-range=${serviceRange}`,
    `--token-auth-file=${credentialFiles.tokens}`,
  ]);
  await waitFor('the API server', 90_000, () => {
    for (const name of ['etcd', 'api-relay', 'api-server']) assertRunning(name);
    return existsSync(credentialFiles.authority) ? whyNotReady() : 'it has not made its certificate';
  });
}

/**
 * Elsewhere the controller manager and the scheduler lose their leases with it, and exit. If they ran on, their caches
 * would lag for a minute after its return, and every node would pass for lost.
 */
export async function stopApiServer(): Promise<void> {
  await together(['api-server', 'controllers', 'scheduler'].map((name) => destroyGroup(name)));
}

export function apiServerRuns(): boolean {
  return isRunning('api-server');
}

function whyNotReady(): Promise<string | undefined> {
  const { socketPath, serverName, ca, token } = accessAs('admin');
  const request = { socketPath, host: serverName, ca, path: '/readyz', headers: { authorization: `Bearer ${token}` } };
  return new Promise((resolve) => {
    get({ ...request, agent: false, signal: AbortSignal.timeout(5000) }, (response) => {
      const { statusCode } = response.resume();
      resolve(statusCode === 200 ? undefined : `/readyz answers ${statusCode}`);
    }).on('error', (error) => resolve(messageOf(error)));
  });
}

const auditPolicy = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [{ level: 'Metadata', verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'] }],
};

function corefile(): string {
  return `. {
  bind ${controlPlaneAddress}
  errors
  kubernetes cluster.local in-addr.arpa {
    kubeconfig ${kubeconfigPath('dns')} lab
  }
}
`;
}

function writeConfig(name: string, text: string): string {
  const path = join(state.config, name);
  writeFileSync(path, text);
  return path;
}
