/** A real S3 server, SeaweedFS, in the control plane's network. Pods reach it with or without TLS, and tests by a socket. */
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LABEL } from '../../src/api/names.ts';
import { controlPlaneAddress } from './cluster/addresses.ts';
import { applyObjects } from './cluster/api.ts';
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

/** An outage takes only the gateway. A store that was killed comes back with a core spinning. */
const [STORE, GATEWAY] = ['s3-store', 's3-gateway'];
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

const STORE_FLAGS = {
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
  filer: true,
  'filer.localSocket': file('filer.sock'),
};

const GATEWAY_FLAGS = {
  filer: '127.0.0.1:8888',
  'ip.bind': controlPlaneAddress,
  port: PORT.plain,
  'port.https': PORT.secure,
  'port.iceberg': 0,
  localSocket: S3.socket,
  'cert.file': file('tls.crt'),
  'key.file': file('tls.key'),
  config: file('identities.json'),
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
    metadata: { name, namespace, labels: { [LABEL.watch]: '' } },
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
  const start = (daemon: string, verb: string, flags: object): Promise<void> =>
    ensureDaemon(
      daemon,
      inControlNetwork([weed, verb, ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)]),
    );
  progress('Starting the S3 server, and waiting until it serves');
  await start(STORE, 'server', STORE_FLAGS);
  await waitFor("the S3 server's store to serve", 60_000, async () => {
    assertRunning(STORE);
    if (!existsSync(file('filer.sock'))) return 'it does not listen yet';
    const input = `s3.bucket.create -name ${S3.bucket}\ns3.bucket.list\n`;
    const shell = inControlNetwork([weed, 'shell', '-master=127.0.0.1:9333']);
    const answer = await exec(shell, { input, timeoutMs: 20_000 }).catch(String);
    return new RegExp(`${S3.bucket}\\s+size`).test(answer) ? undefined : answer;
  });
  await start(GATEWAY, 's3', GATEWAY_FLAGS);
  await waitFor('the S3 server to listen', 60_000, async () => {
    assertRunning(GATEWAY);
    return existsSync(S3.socket) ? undefined : 'it has no socket yet';
  });
  await applyObjects(Object.values(S3.secrets).map((name) => s3Secret(name)));
  progress(`S3 is up at ${S3.endpoint}, with the bucket ${S3.bucket}. The Secret ${S3.secrets.writer} opens it`);
}

/** Kills it. Its data stays. */
export async function s3Stop(): Promise<void> {
  assertUp();
  await destroyGroup(GATEWAY);
  rmSync(S3.socket, { force: true });
}
