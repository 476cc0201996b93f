import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import * as lab from '../../lab/lab.ts';
import { openBrowser } from '../../testbed/browser.ts';
import type { Settings } from '../benchmark.ts';
import { printTable } from '../figures.ts';
import type { Convergence, FleetFigures, NodeLoss, Ordeals } from './figures.ts';

const SIZES = [100, 1000];
const CONTENDERS = ['Baton', 'StatefulSet'];

type Run = FleetFigures & { title: string; size: number };

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const millis = (ms: number): string => `${ms.toFixed(0)} ms`;
const mib = (amount: number): string => `${amount.toFixed(0)} MiB`;
const replacement = ({ leaders, firstMs, ms }: NodeLoss): string =>
  `${leaders} from ${seconds(firstMs)} to ${seconds(ms)}`;
const totalOf = ({ writes }: Convergence): number => Object.values(writes).reduce((sum, count) => sum + count, 0);

async function measure(contender: string, size: number, say: Settings['say']): Promise<FleetFigures> {
  await lab.upWithApiAlone(say);
  const program = fileURLToPath(new URL('fleet-process.ts', import.meta.url));
  const node = [process.execPath, `--import=${import.meta.resolve('tsx')}`, program, contender, String(size)];
  const { file, args, env } = lab.inLab(['setpriv', '--pdeathsig', 'KILL', ...node]);
  const child = spawn(file, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  createInterface(child.stderr).on('line', say);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error('The fleet failed. Its error is printed above.');
  return JSON.parse(output) as FleetFigures;
}

function printConvergence(runs: Run[]): void {
  const rows = runs.map(({ title, size, convergence }) => [
    title,
    seconds(convergence.ms),
    (totalOf(convergence) / size).toFixed(1),
    `${convergence.usage.cpuSeconds.toFixed(1)} s`,
    mib(convergence.usage.peakMiB),
    convergence.lagMs?.map(millis).join(', ') ?? '-',
  ]);
  printTable([
    ['To converge', 'Time', 'API writes a set', "Controller's CPU", 'Peak memory', 'Event-loop lag: 99%, worst'],
    ...rows,
  ]);
  const kinds = [...new Set(runs.flatMap(({ convergence }) => Object.keys(convergence.writes)))].toSorted();
  const each = (kind: string): string[] =>
    runs.map(({ size, convergence }) => ((convergence.writes[kind] ?? 0) / size).toFixed(2));
  printTable([['API writes a set', ...runs.map(({ title }) => title)], ...kinds.map((kind) => [kind, ...each(kind)])]);
}

const ORDEALS: Record<string, (ordeals: Ordeals) => string> = {
  'Idle CPU, of a core': ({ idleCpuShare }) => `${(idleCpuShare * 100).toFixed(1)}%`,
  'Writes at rest, but the Lease': ({ writesAtRest }) => String(writesAtRest),
  'A failover, before the fleet exists': ({ failoverMs }) => millis(failoverMs.alone),
  'A failover in the fleet': ({ failoverMs }) => millis(failoverMs.inFleet),
  'A failover while the whole fleet rolls': ({ failoverMs }) => millis(failoverMs.inRollout),
  'A failover while the operator restarts': ({ restartMs }) => seconds(restartMs),
  'Leaders replaced after a node is lost': ({ nodeLoss }) => replacement(nodeLoss),
  'The same while the operator restarts': ({ nodeLossWithRestart }) => replacement(nodeLossWithRestart),
  'Peak memory through all of this': ({ peakMiB }) => mib(peakMiB),
  'A scrape of its metrics': ({ sights }) => `${sights.series} series in ${millis(sights.scrapeMs)}`,
  'kubectl lists the fleet': ({ sights }) => millis(sights.kubectlMs),
  'baton ui starts, and its page lists the fleet': ({ sights }) => millis(sights.startMs),
  'The page loads again': ({ sights }) => millis(sights.loadMs),
  'The page follows its filter': ({ sights }) => millis(sights.filterMs),
  'The page shows a change that the API server has stored': ({ sights }) => millis(sights.changeMs),
  'Peak memory of baton ui': ({ sights }) => mib(sights.peakMiB),
};

/** Each fleet gets a new API server. Gives whether Baton was quiet at rest. */
export async function benchFleet({ includes, say }: Settings): Promise<boolean> {
  if (lab.isUp()) throw new Error('This benchmark replaces the lab. Take that down first, with `npm run lab -- down`.');
  // It has to be in the cache, since a fleet has no route out.
  await (await openBrowser()).close();
  const runs: Run[] = [];
  for (const size of SIZES) {
    for (const contender of CONTENDERS) {
      const title = `${contender} x${size}`;
      if (!includes(title)) continue;
      say(`Starting ${title}. The kubelets and the engines are stand-ins`);
      runs.push({ title, size, ...(await measure(contender, size, say)) });
    }
  }
  if (runs.length === 0) return false;
  printConvergence(runs);
  const tried = runs.flatMap(({ title, ordeals }) => (ordeals ? [{ title, ordeals }] : []));
  const rows = Object.entries(ORDEALS).map(([name, show]) => [name, ...tried.map(({ ordeals }) => show(ordeals))]);
  printTable([['The operator, once converged', ...tried.map(({ title }) => title)], ...rows]);
  return tried.every(({ ordeals }) => ordeals.writesAtRest === 0);
}
