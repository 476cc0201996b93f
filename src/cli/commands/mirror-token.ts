/** It runs Ceph's commands in the pod that holds the admin key, with the user's own right to exec. */
import { execFile } from 'node:child_process';
import { z } from 'zod';
import { LABEL } from '../../api/names.ts';
import { rbdName } from '../../api/rbd-mirror.ts';
import { parseJson } from '../../base/json.ts';
import { faultOf } from '../../control/conditions.ts';
import { openApi } from '../api.ts';
import { CliError } from '../errors.ts';
import type { OutputFlags } from '../flags.ts';
import { kubectlFlags } from '../kubectl.ts';
import { printDocument } from '../output/document.ts';
import { warn } from '../output/streams.ts';
import { loadTarget, parseTarget } from '../target.ts';
import type { Target } from '../target.ts';

interface TokenFlags extends OutputFlags {
  pool: string;
  mode?: 'image' | 'pool';
  name?: string;
  direction?: string;
}

const DEADLINE_SECONDS = 30;
const NO_SUCH_POOL = 2;

/** A token that is made while the gate is shut for these would be of the wrong cluster, or never come. */
const HOPELESS = ['InvalidSpec', 'CephNotReady', 'VersionRefused'];

function adminPodOf({ name, mirror, admin }: Target): string {
  const fault = mirror && faultOf(mirror, 'UpToDate');
  const members = admin?.status?.members ?? [];
  // The first pod has Ceph's key well before it has looked at every pool and is ready.
  const isAvailable = mirror?.status?.user !== undefined && faultOf(mirror, 'Available') === undefined;
  const pod = (members.findLast(({ ready }) => ready) ?? (isAvailable ? members[0] : undefined))?.name;
  if (pod !== undefined && !HOPELESS.includes(fault?.reason ?? '')) return pod;
  throw new CliError(`RbdMirror ${name} cannot use Ceph yet. ${fault?.message ?? 'Wait until it is Available.'}`);
}

function runIn(pod: string, namespace: string, flags: TokenFlags, words: string[]): Promise<string> {
  const exec = ['exec', `--namespace=${namespace}`, '--container=engine', `pod/${pod}`, '--'];
  const command = [...kubectlFlags(flags), ...exec, 'rbd', 'mirror', 'pool', ...words, `--pool=${flags.pool}`];
  return new Promise((resolve, reject) => {
    execFile('kubectl', command, { timeout: DEADLINE_SECONDS * 1000 }, (error, stdout, stderr) => {
      const fail = (message: string): void => reject(new CliError(message));
      const said = stderr.split('\n').findLast((line) => line !== '' && !line.startsWith('command terminated'));
      if (!error) resolve(stdout.trim());
      else if (error.code === 'ENOENT') fail('mirror token needs kubectl on PATH');
      else if (error.killed) fail(`Ceph did not answer within ${DEADLINE_SECONDS} s`);
      else if (error.code === NO_SUCH_POOL) fail(`--pool: Ceph has no pool ${flags.pool}. Create it at both sites`);
      else fail(`in pod ${pod}: ${said}`);
    });
  });
}

const secretNameFor = (pool: string): string =>
  `peer-${pool.toLowerCase().replaceAll(/[^a-z0-9]+/g, '-')}`.replace(/-$/, '');

export async function mirrorToken(text: string, flags: TokenFlags): Promise<void> {
  const { pool, mode, direction, name = secretNameFor(pool) } = flags;
  if (!rbdName.safeParse(pool).success)
    throw new CliError('--pool: write a name of up to 128 characters, with no / or @');
  const api = await openApi(flags);
  const pod = adminPodOf(await loadTarget(api, parseTarget(text, 'RbdMirror')));
  const rbd = (...words: string[]): Promise<string> => runIn(pod, api.namespace, flags, words);

  const current = parseJson(z.object({ mode: z.string() }), await rbd('info', '--format=json'))?.mode;
  if (current === 'disabled') {
    await rbd('enable', mode ?? 'image');
    warn(`Mirroring of pool ${pool} is now enabled, in ${mode ?? 'image'} mode.`);
  } else if (mode !== undefined && mode !== current)
    throw new CliError(`--mode: pool ${pool} is already mirrored in ${current} mode. Leave the flag out`);
  const token = await rbd('peer', 'bootstrap', 'create');
  const metadata = { name, labels: { [LABEL.watch]: '' } };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token, pool, direction } };
  printDocument(secret, flags.output === 'json' ? 'json' : 'yaml');
}
