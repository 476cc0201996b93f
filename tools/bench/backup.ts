/** A backup and a recovery, beside pg_basebackup piped through zstd to a file, in the same pod and on the same disk. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../../src/api/repository.ts';
import { waitFor } from '../../src/check/waiting.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { podProcesses, s3Up } from '../lab/lab.ts';
import { ifStillThere } from '../lab/system/cgroups.ts';
import { kubectl } from '../testbed/api.ts';
import { folderAt, namesIn, newRepository, takeBackup } from '../testbed/backups.ts';
import { Database } from '../testbed/database.ts';
import type { Settings } from './benchmark.ts';
import { medianOf, printTable, seconds } from './figures.ts';
import { usageOf } from './usage.ts';

const SIZES_MIB = { '200 MiB': 200, '2 GiB': 2048 };
const LONG_MS = 600_000;
const SAMPLE_MS = 100;
/** About 10 MiB. With a random id and a digest in each row, it compresses about as business data does. */
const BATCH = `insert into orders select n, gen_random_uuid(), now(), md5(n::text), repeat('parcel ', 1 + n % 20) from generate_series(1, 55000) as n`;

const PEER = {
  backUp: 'pg_basebackup -D - -Ft -X fetch -c fast | zstd -q > /data/peer.zst',
  // It too has to end with a database that is consistent and on the disk.
  restore: `mkdir -m 700 /data/peer; zstd -dc /data/peer.zst | tar -x -C /data/peer
    pg_ctl -s -w -t 600 -D /data/peer -l /dev/null -o '-k /tmp -p 5433 -c max_wal_senders=40' start; pg_ctl -s -w -D /data/peer stop`,
};

interface Sample {
  ms: number;
  memory?: { residentMiB: number; privateMiB: number };
}

/** The peak of the courier, with the tool that it runs. PostgreSQL's own processes are there for the peer too. */
async function watchingMemory<T>(
  pod: () => Promise<Pod | undefined>,
  work: Promise<T>,
): Promise<[T, Sample['memory']]> {
  const memory = { residentMiB: 0, privateMiB: 0 };
  const done = new AbortController();
  const watch = async (): Promise<void> => {
    const { metadata } = await waitFor('its pod', pod);
    for (let pids: number[] = []; !done.signal.aborted; await sleep(SAMPLE_MS)) {
      const isOurs = ({ command }: { command: string }): boolean =>
        /courier\.cjs (backUp|recover)|^pg_basebackup|^tar /.test(command);
      if (pids.length < 2)
        pids = podProcesses(metadata.uid ?? '')
          .filter(isOurs)
          .map(({ pid }) => pid);
      const usages = pids.flatMap((pid) => ifStillThere(() => usageOf(pid)) ?? []);
      const sum = (field: keyof typeof memory): number => usages.reduce((total, one) => total + (one[field] || 0), 0);
      for (const field of ['residentMiB', 'privateMiB'] as const) memory[field] = Math.max(memory[field], sum(field));
      if (usages.length < pids.length) pids = [];
    }
  };
  const [result] = await Promise.all([work.finally(() => done.abort()), watch()]);
  return [result, memory];
}

async function timedInPod(database: Database, script: string): Promise<Sample> {
  const timed = `from=$(date +%s%3N)\n${script}\necho $(($(date +%s%3N) - from))`;
  return {
    ms: Number(await database.exec(`${database.setName}-0`, ['bash', '-eo', 'pipefail', '-c', timed], LONG_MS)),
  };
}

async function backUp(source: Database, name: string): Promise<Sample & { ratio: number }> {
  const [status, memory] = await watchingMemory(() => source.leader(), takeBackup(source, name));
  const { startTime = '', completionTime = '', readBytes = 0, storedBytes = 1 } = status;
  return { ms: Date.parse(completionTime) - Date.parse(startTime), memory, ratio: readBytes / storedBytes };
}

async function restore(repository: Repository, backup: string, rows: string): Promise<Sample> {
  const copy = new Database('bench-copy');
  const member = `${copy.setName}-0`;
  try {
    await copy.create({ replicas: 1 }, {}, { bootstrap: { recovery: { repository, backup } } });
    const [, memory] = await watchingMemory(async () => (await copy.pods())[0], copy.untilConverged());
    if ((await copy.sql(member, 'select count(*) from orders')) !== rows) throw new Error('The copy has other rows.');
    return { ms: Number(/"tookMs":(\d+)/.exec(await kubectl(['logs', member]))?.[1]), memory };
  } finally {
    await copy.removeWithData();
  }
}

async function fill(source: Database, mib: number): Promise<string> {
  const sql = (statement: string): Promise<string> => source.sql(`${source.setName}-0`, statement);
  await sql('create table orders (id int, customer uuid, placed timestamptz, token text, note text)');
  const lackingMiB = async (): Promise<number> =>
    mib - Number(await sql('select sum(pg_database_size(oid)) / 2^20 from pg_database'));
  for (let lacking = await lackingMiB(); lacking > 0; lacking = await lackingMiB())
    await sql(Array.from({ length: Math.min(20, Math.ceil(lacking / 12)) }, () => BATCH).join(';'));
  await sql('vacuum freeze');
  await sql('checkpoint');
  return sql('select count(*) from orders');
}

function rowOf(title: string, own: Sample[], peer: Sample[]): string[] {
  const [ownMs = 0, peerMs = 0] = [own, peer].map((samples) => medianOf(samples.map(({ ms }) => ms)));
  const peak = (field: 'residentMiB' | 'privateMiB'): string =>
    `${Math.max(...own.map(({ memory }) => memory?.[field] ?? 0)).toFixed(0)} MiB`;
  return [title, seconds(ownMs), seconds(peerMs), (ownMs / peerMs).toFixed(2), peak('residentMiB'), peak('privateMiB')];
}

async function measure(size: string, mib: number, { runs, say }: Settings): Promise<string[][]> {
  const [source, repository] = [new Database('bench'), newRepository()];
  const samples = {
    backUp: [] as Sample[],
    peerBackUp: [] as Sample[],
    restore: [] as Sample[],
    peerRestore: [] as Sample[],
  };
  try {
    await source.create({ replicas: 1 });
    await source.untilConverged();
    say(`Writing ${size}`);
    const rows = await fill(source, mib);
    await source.change({ backup: { repository } });
    // The S3 server takes seconds to lay out its files at the first large write.
    await takeBackup(source, 'bench-0');
    for (let run = 1; run <= runs; run++) {
      // Each backup closes a segment, and neither side is to be timed while that is archived or the disk catches up.
      const settle = (): Promise<unknown> => timedInPod(source, 'sync; sleep 2');
      await settle();
      const own = await backUp(source, `bench-${run}`);
      samples.backUp.push(own);
      await settle();
      samples.peerBackUp.push(await timedInPod(source, PEER.backUp));
      await settle();
      samples.restore.push(await restore(repository, `bench-${run}`, rows));
      await settle();
      samples.peerRestore.push(await timedInPod(source, PEER.restore));
      await timedInPod(source, 'rm -r /data/peer /data/peer.zst');
      const times = Object.values(samples).map((all) => seconds(all.at(-1)?.ms ?? NaN));
      say(
        `${size}, run ${run} of ${runs}, compressed ${own.ratio.toFixed(1)} to 1: backup ${times[0]} (peer ${times[1]}), restore ${times[2]} (peer ${times[3]})`,
      );
    }
  } finally {
    await source.removeWithData();
    await folderAt(repository).remove(await namesIn(folderAt(repository)));
  }
  return [
    rowOf(`Backup of ${size}`, samples.backUp, samples.peerBackUp),
    rowOf(`Restore of ${size}`, samples.restore, samples.peerRestore),
  ];
}

export async function benchBackup(settings: Settings): Promise<boolean> {
  await s3Up(settings.say);
  const rows = [['PostgreSQL 15, medians', 'Baton', 'Peer', 'Ratio', 'Extra memory', 'Of that private']];
  for (const [size, mib] of Object.entries(SIZES_MIB))
    if (settings.includes(size)) rows.push(...(await measure(size, mib, settings)));
  printTable(rows);
  return true;
}
