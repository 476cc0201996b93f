import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../src/base/logger.ts';
import { patroniImage } from '../../lab/images/patroni.ts';
import * as lab from '../../lab/lab.ts';
import { repositoryRoot } from '../../lab/paths.ts';
import type { Settings } from '../benchmark.ts';
import { seconds } from '../figures.ts';
import { Pgbench } from '../pgbench.ts';
import { BATON, byBaton } from './baton.ts';
import { chartOf } from './chart.ts';
import type { Contender } from './contender.ts';
import type { Event } from './events.ts';
import { ENGINE_KILLED, NODE_CUT, NODE_LOST, POD_DELETED, ROLL, SWITCHOVER, withOperator } from './events.ts';
import { BEST_TIMINGS, byPatroni } from './patroni.ts';
import { byStatefulSet } from './plain-etcd.ts';
import type { Series } from './report.ts';
import { lostIn, printReport } from './report.ts';
import { bySentinel } from './sentinel.ts';
import { runTrial } from './trial.ts';

const CHART = 'docs/write-gaps.svg';
/** Just over 1 GiB, and long enough between two trials to dirty all of the buffers. */
const LOAD = { scale: 70, beforeEachMs: 15_000 };

interface Match {
  engine: string;
  contenders: Contender[];
  events: Event[];
  /** How long the client waits for an answer before it connects anew. */
  patienceMs: number;
  isUnderPgbench?: true;
}

const MATCHES: Match[] = [
  {
    engine: 'PostgreSQL',
    contenders: [
      byBaton('postgres', /postgres -D/),
      byPatroni('Patroni at its best', BEST_TIMINGS),
      byPatroni('Patroni by default', {}),
    ],
    // A handover after every two failovers ends their streak, so that none has to back off.
    events: [
      ENGINE_KILLED,
      SWITCHOVER,
      NODE_LOST,
      NODE_CUT,
      POD_DELETED,
      withOperator(NODE_LOST),
      withOperator(NODE_CUT),
      ROLL,
    ],
    patienceMs: 1000,
  },
  {
    engine: 'PostgreSQL under pgbench',
    contenders: [byBaton('postgres', /postgres -D/), byPatroni('Patroni at its best', BEST_TIMINGS)],
    events: [SWITCHOVER],
    patienceMs: 1000,
    isUnderPgbench: true,
  },
  {
    engine: 'Valkey',
    contenders: [byBaton('valkey', /^\S*valkey-server/), bySentinel()],
    events: [SWITCHOVER, ENGINE_KILLED],
    patienceMs: 1000,
  },
  { engine: 'etcd', contenders: [byBaton('etcd', /^\S*etcd/), byStatefulSet()], events: [ROLL], patienceMs: 100 },
];

async function measure(
  { engine, events, patienceMs, isUnderPgbench }: Match,
  contender: Contender,
  settings: Settings,
): Promise<Series[]> {
  const { runs, includes, say } = settings;
  const titleOf = (event: Event): string => `${engine}, ${contender.name}, ${event.name}`;
  const all = events
    .filter((event) => event.faultFor(contender) && includes(titleOf(event)))
    .map((event): Series => ({ engine, event, contender: contender.name, outcomes: [] }));
  if (all.length === 0) return [];
  say(`Starting ${engine}, run by ${contender.name}`);
  const pgbench = isUnderPgbench && new Pgbench();
  try {
    const job = { ...(await contender.create()), patienceMs };
    if (pgbench) say('Filling it with 1 GiB');
    await pgbench?.start();
    await pgbench?.fill(job.credentials, LOAD.scale);
    pgbench?.keepRunning(job.credentials);
    for (let run = 1; run <= runs; run++) {
      for (const { event, outcomes } of all) {
        if (pgbench) {
          await sleep(LOAD.beforeEachMs);
          say(`pgbench makes ${await pgbench.confirmLoad(job.credentials)} transactions a second`);
        }
        const outcome = await runTrial(contender, event, job);
        outcomes.push(outcome);
        say(`Run ${run} of ${runs}, ${titleOf(event)}: ${seconds(outcome.gapMs)}, ${outcome.lost} lost`);
      }
    }
  } finally {
    await pgbench?.stop();
    await contender.remove();
  }
  return all;
}

/** Gives whether every part ran, and Baton lost no write that it promises to keep. A run of every part draws the chart anew. */
export async function benchFailover(settings: Settings): Promise<boolean> {
  await lab.up({ recipes: [...lab.engineRecipes, patroniImage], progress: settings.say });
  const all: Series[] = [];
  let isComplete = true;
  for (const match of MATCHES) {
    for (const contender of match.contenders) {
      // The whole takes an hour, which one part that fails must not throw away.
      const measured = await measure(match, contender, settings).catch((error: unknown) => {
        console.error(`${match.engine}, run by ${contender.name}, is left out: ${messageOf(error)}`);
        isComplete = false;
        return [];
      });
      all.push(...measured);
    }
  }
  printReport(all);
  if (settings.isWhole && isComplete) {
    writeFileSync(join(repositoryRoot, CHART), chartOf(all));
    console.log(`\nThe chart is in ${CHART}.`);
  }
  const mayLose = ({ engine, event }: Series): boolean => engine === 'Valkey' && event === ENGINE_KILLED;
  return isComplete && all.every((series) => series.contender !== BATON || mayLose(series) || lostIn(series) === 0);
}
