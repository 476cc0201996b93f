import { spawnSync } from 'node:child_process';
import { isatty } from 'node:tty';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { CliError } from '../errors.ts';
import type { ExecPlugin, Profile } from './load.ts';

const answer = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export interface Credential {
  token?: string;
  cert?: string | Buffer;
  key?: string | Buffer;
  /** In milliseconds since 1970. */
  expiresAt?: number;
}

/** It has no deadline, since it may be waiting for a person to log in. */
export function runPlugin(plugin: ExecPlugin, cluster: Profile['cluster'], ca: Buffer | undefined): Credential {
  const { apiVersion, command, args, interactiveMode } = plugin;
  const fail = (why: string): CliError => new CliError(`the kubeconfig's credential plugin ${command} ${why}`);
  const interactive = interactiveMode !== 'Never' && isatty(0);
  if (interactiveMode === 'Always' && !interactive) throw fail('needs a terminal');
  const spec = { interactive, cluster: plugin.provideClusterInfo ? clusterInfo(cluster, ca) : undefined };
  const run = spawnSync(command, args, {
    encoding: 'utf8',
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    env: {
      ...process.env,
      ...Object.fromEntries(plugin.env.map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
    },
  });
  if (run.error) throw fail(`cannot be run: ${plugin.installHint ?? run.error.message}`);
  if (run.status !== 0) throw fail(`failed with ${run.signal ?? `exit code ${run.status}`}`);
  const status = answer.safeParse(parseDocument(run.stdout).toJS()).data?.status;
  if (!status?.token && !status?.clientCertificateData) throw fail('gave neither a token nor a certificate');
  return {
    token: status.token || undefined,
    cert: status.clientCertificateData || undefined,
    key: status.clientKeyData || undefined,
    expiresAt: status.expirationTimestamp ? Date.parse(status.expirationTimestamp) : undefined,
  };
}

function clusterInfo(cluster: Profile['cluster'], ca: Buffer | undefined): object {
  const { extensions, 'certificate-authority': _, ...told } = cluster;
  return {
    ...told,
    'certificate-authority-data': ca?.toString('base64'),
    config: extensions.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}
