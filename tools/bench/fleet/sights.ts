/** How quickly a converged fleet can be seen: in the operator's metrics, in `baton ui`, and with kubectl. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { clusters } from '../../../src/api/cluster.ts';
import { OPERATOR_PORT } from '../../../src/api/names.ts';
import { METRICS_PATH } from '../../../src/base/scrapes.ts';
import { api, baton, kubectl } from '../../testbed/api.ts';
import { openBrowser } from '../../testbed/browser.ts';
import { medianOf } from '../figures.ts';
import { usageOf } from '../usage.ts';
import type { Sights } from './figures.ts';
import { refTo } from './namespaces.ts';

const SCRAPE_EVERY_MS = 30_000;
const SAMPLES = [0, 1, 2, 3, 4];

const scrape = async (): Promise<string> => (await fetch(`http://127.0.0.1:${OPERATOR_PORT}${METRICS_PATH}`)).text();

/** As a Prometheus would, so that every other figure includes what that costs. An operator may be restarting. */
export const keepScraping = (): unknown => setInterval(() => void scrape().catch(() => {}), SCRAPE_EVERY_MS);

async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const since = performance.now();
  await work();
  return performance.now() - since;
}

async function medianMs(sample: (index: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (const index of SAMPLES) times.push(await sample(index));
  return medianOf(times);
}

export async function measureSights(): Promise<Sights> {
  console.error('Timing the metrics and the dashboard');
  const series = (await scrape()).split('\n').filter((line) => /^\w/.test(line)).length;
  // Scrapes within a second share one reading.
  const scrapeMs = await medianMs(() => sleep(1200).then(() => timeMs(scrape)));
  const kubectlMs = await medianMs(() => timeMs(() => kubectl(['get', 'bcl', '--all-namespaces'])));

  await baton(['version']);
  const browser = await openBrowser();
  // The page forbids what looks at it in every frame.
  const page = await browser.newPage({ bypassCSP: true });
  const shows = (text: string): Promise<unknown> =>
    page.waitForFunction(`document.querySelector('tbody')?.textContent.includes('${text}')`);
  const startedAt = performance.now();
  const ui = spawn('setpriv', ['--pdeathsig', 'KILL', 'baton', 'ui'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [url] = (await once(createInterface(ui.stdout), 'line')) as [string];
  const load = (): Promise<unknown> => page.goto(url).then(() => shows('c-0'));
  const startMs = await load().then(() => performance.now() - startedAt);
  const loadMs = await medianMs(() => timeMs(load));
  const filter = (text: string): Promise<void> => page.getByLabel('Filter').fill(text);
  const filterMs = await medianMs((index) => timeMs(() => filter(`c-9${index}`).then(() => shows(`c-9${index}`))));
  await filter('seen=yes');
  const changeMs = await medianMs(async (index) => {
    await api().patch(clusters, refTo(`c-1${index}`), { metadata: { labels: { seen: 'yes' } } });
    return timeMs(() => shows(`c-1${index}`));
  });
  const { peakMiB } = usageOf(ui.pid ?? 0);
  ui.kill();
  await browser.close();
  return { series, scrapeMs, kubectlMs, startMs, loadMs, filterMs, changeMs, peakMiB };
}
