import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { inLab, keysOf, S3 } from '../../tools/lab/lab.ts';
import { clearScratch } from '../../tools/lab/programs/cache.ts';
import { installConda } from '../../tools/lab/programs/conda.ts';
import { debianRoot } from '../../tools/lab/programs/debian.ts';
import { outputOf } from '../../tools/testbed/api.ts';

const HEADINGS = { postgres: 'PostgreSQL', valkey: 'Valkey', etcd: 'etcd' };
const SERVERS = { postgres: ['postgresql=18.6'], valkey: ['valkey-server=9.1.0'], etcd: [] };
const quiet = () => {};

function scriptAfter(heading) {
  const page = readFileSync('docs/backups.md', 'utf8');
  return /```bash\n([^]*?)```/.exec(page.slice(page.indexOf(`# ${heading}\n`)))[1];
}

/** PostgreSQL runs only from where it was installed, so these are not cached. */
async function searchPath(engine, conda) {
  await installConda(['rclone=1.73.3', 'zstd', ...SERVERS[engine]], conda, quiet).finally(clearScratch);
  const debian = await debianRoot({ 'etcd-client': '3.4' });
  return `${conda}/bin:${debian}/usr/bin`;
}

/** Runs the commands of docs/backups.md, with no program of Baton's, and gives what the check then prints. */
export async function restoreByHand(engine, dataset, check) {
  const folder = mkdtempSync(join(tmpdir(), 'by-hand-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { accessKeyId, secretAccessKey } = keysOf(S3.secrets.reader);
  const prelude = `cd ${folder}; export PATH=${await searchPath(engine, join(folder, 'programs'))}:$PATH HOME=$PWD DATASET=${dataset.url.slice('s3://'.length)}
    export RCLONE_S3_ENDPOINT=${S3.endpoint} AWS_ACCESS_KEY_ID=${accessKeyId} AWS_SECRET_ACCESS_KEY=${secretAccessKey}`;
  const run = (wrapper, ...lines) =>
    outputOf(inLab([...wrapper, 'bash', '-eo', 'pipefail', '-c', [prelude, ...lines].join('\n')]), 'the commands');
  await run([], scriptAfter('Restoring by hand'));
  // With ports of its own, as a user other than root, and with every process ended afterwards.
  const alone = [
    'unshare',
    '--net',
    '--pid',
    '--fork',
    '--kill-child',
    'sh',
    '-ec',
    'ip link set lo up; exec "$@"',
    'sh',
  ];
  const asUser = ['unshare', '--map-user=nobody', '--map-group=nogroup'];
  return run([...alone, ...asUser], `{\n${scriptAfter(HEADINGS[engine])}\n} >&2`, check);
}
