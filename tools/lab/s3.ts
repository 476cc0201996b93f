/** A real S3 server, SeaweedFS, in the control plane's network. Pods reach it with or without TLS, and tests by a socket. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { controlPlaneAddress } from './cluster/addresses.ts';
import { runClient } from './cluster/api.ts';
import { inControlNetwork } from './cluster/network.ts';
import { assertUp } from './guards.ts';
import { state } from './paths.ts';
import { clearScratch } from './programs/cache.ts';
import { condaEnvironment } from './programs/conda.ts';
import type { Progress } from './progress.ts';
import { destroyGroup } from './system/cgroups.ts';
import { assertRunning, ensureDaemon } from './system/daemons.ts';
import { exclusively } from './system/exclusive.ts';
import { exec } from './system/exec.ts';
import { waitFor } from './system/wait.ts';

const DAEMON = 's3';
const PORT = { plain: 8333, secure: 8334 };
const file = (name: string): string => join(state.s3, name);

export const S3 = {
  endpoint: `http://${controlPlaneAddress}:${PORT.plain}`,
  secureEndpoint: `https://${controlPlaneAddress}:${PORT.secure}`,
  socket: file('s3.sock'),
  bucket: 'backups',
  /** Each is a Secret in the namespace default. The second may only read. */
  secrets: { writer: 's3', reader: 's3-read-only' },
};

export const keysOf = (secret: string): { accessKeyId: string; secretAccessKey: string } => ({
  accessKeyId: secret,
  secretAccessKey: `${secret}-of-the-lab`,
});

export function s3Secret(name: string, namespace = 'default'): object {
  const { accessKeyId, secretAccessKey } = keysOf(name);
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels: { 'baton.dev/watch': '' } },
    stringData: {
      AWS_ACCESS_KEY_ID: accessKeyId,
      AWS_SECRET_ACCESS_KEY: secretAccessKey,
      'ca.crt': readFileSync(file('tls.crt'), 'utf8'),
    },
  };
}

/** Neither may make a bucket, as this server would otherwise do at the first write. */
async function prepare(openssl: string): Promise<void> {
  const identity = (name: string, actions: string[]): object => {
    const { accessKeyId: accessKey, secretAccessKey: secretKey } = keysOf(name);
    return { name, credentials: [{ accessKey, secretKey }], actions };
  };
  const identities = [
    identity(S3.secrets.writer, ['Read', 'List', 'Write']),
    identity(S3.secrets.reader, ['Read', 'List']),
  ];
  mkdirSync(file('data'), { recursive: true });
  writeFileSync(file('identities.json'), JSON.stringify({ identities }));
  const subject = ['-subj', '/CN=s3', '-addext', `subjectAltName=IP:${controlPlaneAddress}`];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', file('tls.key')];
  await exec([
    openssl,
    'req',
    '-x509',
    '-config',
    '/dev/null',
    '-days',
    '365',
    ...subject,
    ...key,
    '-out',
    file('tls.crt'),
  ]);
}

/** Starts it with the data that it had, if it does not run. */
export async function s3Up(progress: Progress = () => {}): Promise<void> {
  assertUp();
  const prefix = await exclusively(() =>
    condaEnvironment(['seaweedfs=4.18', 'openssl=3'], progress).finally(clearScratch),
  );
  const weed = join(prefix, 'bin', 'weed');
  if (!existsSync(file('tls.crt'))) await prepare(join(prefix, 'bin', 'openssl'));
  const flags = {
    dir: file('data'),
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.raftHashicorp': true,
    'master.electionTimeout': '500ms',
    'master.volumeSizeLimitMB': 4096,
    'volume.max': 64,
    'volume.port': 8380,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': file('filer.sock'),
    s3: true,
    's3.ip.bind': controlPlaneAddress,
    's3.port': PORT.plain,
    's3.port.https': PORT.secure,
    's3.port.iceberg': 0,
    's3.localSocket': S3.socket,
    's3.cert.file': file('tls.crt'),
    's3.key.file': file('tls.key'),
    's3.config': file('identities.json'),
  };
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  progress('Starting the S3 server, and waiting until it serves');
  await ensureDaemon(DAEMON, inControlNetwork([weed, 'server', ...args]));
  await waitFor('the S3 server to serve', 60_000, async () => {
    assertRunning(DAEMON);
    if (!existsSync(S3.socket)) return 'it does not listen yet';
    const input = `s3.bucket.create -name ${S3.bucket}\ns3.bucket.list\n`;
    const answer = await exec(inControlNetwork([weed, 'shell', '-master=127.0.0.1:9333']), {
      input,
      timeoutMs: 20_000,
    }).catch(String);
    return new RegExp(`${S3.bucket}\\s+size`).test(answer) ? undefined : answer;
  });
  const items = Object.values(S3.secrets).map((name) => s3Secret(name));
  await runClient(
    ['kubectl', 'apply', '--server-side', '--force-conflicts', '-f', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
  progress(`S3 is up at ${S3.endpoint}, with the bucket ${S3.bucket}. The Secret ${S3.secrets.writer} opens it`);
}

/** Kills it. Its data stays. */
export async function s3Stop(): Promise<void> {
  assertUp();
  await destroyGroup(DAEMON);
  rmSync(S3.socket, { force: true });
}
