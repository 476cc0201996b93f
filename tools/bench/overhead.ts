/** What Baton costs a database at rest and at work, and how soon one is ready. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pod } from '../../src/kube/objects.ts';
import { AGENT_COMMAND } from '../../src/protocol/pod-layout.ts';
import { podProcesses } from '../lab/lab.ts';
import { Database } from '../testbed/database.ts';
import { BarePostgres } from './bare-postgres.ts';
import type { Settings } from './benchmark.ts';
import { medianOf, printTable } from './figures.ts';
import { Pgbench } from './pgbench.ts';
import type { Usage } from './usage.ts';
import { usageOf } from './usage.ts';

const REST_MS = 60_000;
const LOAD = { scale: 10, seconds: 20 };

const agentOf = ({ metadata }: Pod): Usage =>
  usageOf(
    podProcesses(metadata.uid ?? '').find(({ command }) => command.startsWith(AGENT_COMMAND.join(' ')))?.pid ?? 0,
  );

async function timeToReady(database: Database): Promise<number> {
  const since = performance.now();
  await database.create();
  await database.untilConverged();
  return (performance.now() - since) / 1000;
}

async function measureReadiness({ runs, say }: Settings): Promise<string[][]> {
  const times: number[] = [];
  for (let run = 1; run <= runs; run++) {
    const database = new Database('bench');
    times.push(await timeToReady(database).finally(() => database.removeWithData()));
    say(`Run ${run} of ${runs}, from the apply to Ready: ${times.at(-1)?.toFixed(1)} s`);
  }
  const cells = [medianOf(times), Math.max(...times)].map((time) => `${time.toFixed(1)} s`);
  return [
    ['Three members', 'Median', 'Slowest'],
    ['From the apply to Ready', ...cells],
  ];
}

async function measureAgents(database: Database, { say }: Settings): Promise<string[][]> {
  say(`Watching the agents at rest for ${REST_MS / 1000} s`);
  const [pods, leader] = [await database.pods(), await database.leader()];
  const before = pods.map(agentOf);
  await sleep(REST_MS);
  const rows = pods.map((pod, index) => {
    const { cpuSeconds, residentMiB, privateMiB } = agentOf(pod);
    const share = ((cpuSeconds - (before[index]?.cpuSeconds ?? 0)) * 1000) / REST_MS;
    const memory = [residentMiB, privateMiB].map((mib) => `${mib.toFixed(0)} MiB`);
    return [
      pod.metadata.name === leader.metadata.name ? 'The leader' : 'A follower',
      ...memory,
      `${(share * 100).toFixed(2)}%`,
    ];
  });
  return [["PostgreSQL's agent at rest", 'Resident', 'Of that private', 'CPU, of a core'], ...rows];
}

/** The two take turns at going first, and the one that waits is idle. */
async function measureLoad(database: Database, { runs, say }: Settings): Promise<string[][]> {
  const [bare, pgbench] = [new BarePostgres(), new Pgbench()];
  try {
    await Promise.all([bare.create(), pgbench.start()]);
    const login = await database.credentials();
    const contenders = [
      { name: 'Baton', login, rates: [] as number[] },
      { name: 'Bare PostgreSQL', login: await bare.admit(login), rates: [] as number[] },
    ];
    for (const contender of contenders) await pgbench.fill(contender.login, LOAD.scale);
    for (let run = 1; run <= runs; run++) {
      for (const { name, login: to, rates } of run % 2 ? contenders : contenders.toReversed()) {
        rates.push(await pgbench.run(to, LOAD.seconds));
        say(`Run ${run} of ${runs}, ${name}: ${rates.at(-1)?.toFixed(0)} transactions a second`);
      }
    }
    const base = medianOf(contenders[1]?.rates ?? []);
    const rows = contenders.map(({ name, rates }) => [
      name,
      ...[medianOf(rates), Math.min(...rates), Math.max(...rates)].map((rate) => rate.toFixed(0)),
      `${((medianOf(rates) / base) * 100).toFixed(1)}%`,
    ]);
    return [['pgbench, a second', 'Median', 'Least', 'Most', 'Of bare'], ...rows];
  } finally {
    await Promise.all([bare.remove(), pgbench.stop()]);
  }
}

export async function benchOverhead(settings: Settings): Promise<boolean> {
  const tables = settings.includes('ready') ? [await measureReadiness(settings)] : [];
  const database = new Database('bench');
  try {
    await timeToReady(database);
    if (settings.includes('pgbench')) tables.push(await measureLoad(database, settings));
    // Last, so that their memory is that of agents which have worked.
    if (settings.includes('agent')) tables.push(await measureAgents(database, settings));
  } finally {
    await database.removeWithData();
  }
  for (const table of tables) printTable(table);
  return true;
}
