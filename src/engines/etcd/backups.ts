/** etcdctl saves a snapshot only to a file, so the same stream is read from the gateway. It is restored by etcd's own tool. */
import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, readFileSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { run } from '../../agent/child.ts';
import { parseJson } from '../../base/json.ts';
import { syncTree } from '../../courier/durable.ts';
import type { BackupMethod, Restoration, Task } from '../../courier/method.ts';
import { Gateway } from './gateway.ts';
import { LOCAL_PORT, peerUrl } from './names.ts';
import { rootToken, tokenKeyPath } from './tokens.ts';

const FILE = 'snapshot.db';
const DIGEST_BYTES = 32;

const message = z.object({ result: z.object({ blob: z.string().default('') }) });

async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let rest = '';
  for await (const text of response.setEncoding('latin1') as AsyncIterable<string>) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
  if (rest !== '') yield rest;
}

/** The last message is the digest of those before it. */
async function* dump({ context, signal }: Task): AsyncGenerator<Buffer, undefined> {
  const key = readFileSync(tokenKeyPath(context));
  // After a read through the quorum, this member has applied every write that was acknowledged.
  if (!(await new Gateway(LOCAL_PORT, key).isHealthy(signal)))
    throw new Error('etcd is behind its leader, or has none');
  const headers = { authorization: rootToken(key) };
  const options = { host: '127.0.0.1', port: LOCAL_PORT, method: 'POST', path: '/v3/maintenance/snapshot', headers };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ ...options, signal }, resolve)
      .on('error', reject)
      .end('{}'),
  );
  const hash = createHash('sha256');
  let last = Buffer.alloc(0);
  for await (const line of linesOf(response)) {
    const blob = parseJson(message, line)?.result.blob;
    if (blob === undefined) throw new Error(`etcd broke its snapshot off: ${line.slice(0, 200)}`);
    hash.update(last);
    last = Buffer.from(blob, 'base64');
    yield last;
  }
  if (last.length !== DIGEST_BYTES || !hash.digest().equals(last)) throw new Error("etcd's snapshot is cut off");
  return undefined;
}

/** Every founder restores the same snapshot, as one new group. */
async function restore({ context, assignment, copy, signal, onStep }: Restoration): Promise<void> {
  const { command, dataDirectory, member, domain } = context;
  const [snapshot, draft] = [join(dataDirectory, FILE), join(dataDirectory, 'restored')];
  await pipeline(copy, createWriteStream(snapshot, { mode: 0o600 }), { signal });
  onStep("restoring etcd's snapshot");
  const beside = (name: string): string => join(dirname(command[0] ?? ''), name);
  const { founders = [], datasetId } = assignment?.roster ?? {};
  const flags = {
    'data-dir': draft,
    name: member,
    'initial-cluster': founders.map((name) => `${name}=${peerUrl(name, domain)}`).join(','),
    'initial-cluster-token': datasetId,
    'initial-advertise-peer-urls': peerUrl(member, domain),
  };
  const tool = existsSync(beside('etcdutl')) ? beside('etcdutl') : beside('etcdctl');
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  await run([tool, 'snapshot', 'restore', snapshot, ...args], { isLogged: true }, signal);
  await rename(join(draft, 'member'), join(dataDirectory, 'member'));
  for (const path of [snapshot, draft]) await rm(path, { recursive: true });
  await syncTree(dataDirectory);
}

export const etcdBackups: BackupMethod = { file: FILE, dump, restore };
