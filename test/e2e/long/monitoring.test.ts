// Prometheus scrapes a lab that has something for every panel of the Grafana dashboard. These build on each other.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { s3Up, uiStop, uiUp } from '../../../tools/lab/lab.ts';
import { kubectl } from '../../../tools/testbed/api.ts';
import { newRepository, takeBackup } from '../../../tools/testbed/backups.ts';
import { Database } from '../../../tools/testbed/database.ts';
import { promtool, startPrometheus } from '../../../tools/testbed/prometheus.ts';
import { asAsked, definedMetrics, metricsIn, panels } from '../../monitoring.ts';
import { photograph, withBrowser } from '../browsing.ts';
import { twoSites } from '../mirroring.ts';
import { natsCluster } from '../nats.ts';
import { ask, perform } from '../operating.ts';

const { a, b } = twoSites();
const open = withBrowser();
const [postgres, etcd, { cores }] = [new Database('seen'), new Database('seen-too', 'etcd'), natsCluster('heard')];
const SLOW = { timeout: 600_000 };
let [prometheus, url] = [];

const until = (expression) =>
  waitFor(expression, async () => (await prometheus.query(expression)).length > 0, {
    timeoutMs: 200_000,
    everyMs: 1000,
  });

beforeAll(async () => {
  await s3Up();
  [prometheus, url] = [await startPrometheus('conda-forge'), await uiUp()];
  await postgres.create({}, {}, { backup: { repository: newRepository(), schedule: '0 3 * * *' } });
  await Promise.all([etcd.create(), cores.create({ replicas: 3 }), a.create()]);
  await a.untilRunning();
  await b.kubectl(['apply', '-f', '-'], await a.baton(['mirror', 'token', 'dr', '--pool', 'rbd', '--name', 'site-a']));
  await b.create({ peers: { secretNames: ['site-a'] } });
  await b.untilRunning();
  for (const mode of ['journal', 'snapshot'] as const) await a.addImage(mode, mode);
  await Promise.all([postgres, etcd, cores].map((one) => one.untilConverged()));
}, SLOW.timeout);
afterAll(() =>
  Promise.all([prometheus?.stop(), uiStop(), ...[postgres, etcd, cores].map((one) => one.removeWithData())]),
);

test('a real outage fires its alert with the reason, and the page says to step in', SLOW, async () => {
  await takeBackup(postgres, 'seen-1');
  await perform(etcd, { switchover: {} });
  await until('sum(baton_leader_changes_total{name="seen-too",change="handover"}) == 1');
  const page = await open(`${url}#/Cluster/default/seen`);
  await perform(postgres, { switchover: {} });
  await postgres.untilConverged();
  await kubectl(['cordon', 'n1', 'n2', 'n3']);
  try {
    const { leader: staying, members } = await postgres.setStatus();
    await kubectl(['delete', 'pod', ...members.map(({ name }) => name).filter((name) => name !== staying)]);
    await ask(postgres, { restart: {} });
    await until('ALERTS{alertname="BatonUnavailable",alertstate="firing",name="seen"}');
    await page.getByLabel('Whether to step in').getByText('Yes.').waitFor();
    await photograph(page, 'outage');
    expect(await page.getByLabel('What is wrong').textContent()).toContain('NoQuorum');

    await until('count(baton_mirror_pool_lag_seconds) and count(baton_mirror_pool_lag_entries)');
    const exposed = (
      await prometheus.query('count by (__name__) (last_over_time({__name__=~"(baton|process)_.+"}[10m]))')
    ).map(({ labels }) => labels.__name__);
    const asked = metricsIn(JSON.stringify(panels));
    expect(asked.filter((name) => !exposed.includes(name))).toEqual([]);
    expect(definedMetrics.filter((name) => !exposed.includes(name) && !exposed.includes(`${name}_count`))).toEqual([]);
    for (const { title, expr } of panels)
      expect(await prometheus.query(`max_over_time((${asAsked(expr)})[10m:5s])`), title).not.toEqual([]);
  } finally {
    await kubectl(['uncordon', 'n1', 'n2', 'n3']);
  }
  await postgres.untilConverged();
});

test('promtool accepts the page of every kind of member', async () => {
  const found = await prometheus.query('baton_member_ready{component=~"etcd|core|admin|mirror"}');
  expect(new Set(found.map(({ labels }) => labels.component)).size).toBe(4);
  expect(await prometheus.query('baton_member_volume_size_bytes{kind="RbdMirror"}')).toEqual([]);
  for (const { labels } of found) {
    const page = await kubectl([
      'get',
      '--raw',
      `/api/v1/namespaces/${labels.namespace}/pods/${labels.pod}:7472/proxy/metrics`,
    ]);
    expect(await promtool(['check', 'metrics'], `${page}\n`)).toBe('');
  }
});

test('an image that is primary at both sites counts as split-brain', SLOW, async () => {
  await until('baton_mirror_pool_images{kind="RbdMirror",namespace="site-b",name="dr",state="replaying"} == 2');
  await perform(b, { promote: { pool: 'rbd', images: ['journal'], force: true } });
  await until('baton_mirror_pool_images{state="split_brain"} == 1');
  await until('ALERTS{alertname="BatonMirrorSplitBrain",pool="rbd"}');
  const page = await open(`${url}#/RbdMirror/site-b/dr`);
  await page.getByText('split-brain', { exact: true }).waitFor({ timeout: 100_000 });
  await photograph(page, 'split-brain');
});
