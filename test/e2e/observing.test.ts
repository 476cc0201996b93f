// Debian's Prometheus and Chromium watch one real Cluster. These build on each other.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { waitFor } from '../../src/check/waiting.ts';
import { uiStop, uiUp } from '../../tools/lab/lab.ts';
import { baton, kubectl } from '../../tools/testbed/api.ts';
import { Database } from '../../tools/testbed/database.ts';
import { activeOperator } from '../../tools/testbed/operators.ts';
import { promtool, startPrometheus } from '../../tools/testbed/prometheus.ts';
import { scratch } from '../cli/mock-api.ts';
import { photograph, withBrowser } from './browsing.ts';
import { ask } from './operating.ts';

const database = new Database('shop');
const open = withBrowser();
const OWN = '{namespace="default",kind="Cluster",name="shop"}';
let [prometheus, url] = [];

const until = (expression, count = 1) =>
  waitFor(`${count} series of ${expression}`, async () => (await prometheus.query(expression)).length === count, {
    timeoutMs: 30_000,
    everyMs: 500,
    explain: async () => JSON.stringify(await prometheus.query(expression)),
  });

beforeAll(async () => {
  await database.create();
  [prometheus] = await Promise.all([startPrometheus('Debian'), database.untilConverged()]);
  url = await uiUp();
});
afterAll(() => Promise.all([prometheus?.stop(), uiStop(), database.removeWithData()]));

test("Prometheus has each member's role, lag, connections and disk, and promtool accepts every page", async () => {
  const leader = (await database.leader()).metadata.name;
  await database.startWriter(1);
  await until(`baton_member_role${OWN} and {role="leader",pod="${leader}",component="postgres"}`);
  await until(`baton_member_lag_bytes${OWN} < 2^24`, 2);
  // Two followers and the writer.
  await until(`baton_member_connections{pod="${leader}"} == 3`);
  await until(`0 < baton_member_volume_used_bytes${OWN} / baton_member_volume_size_bytes < 1`, 3);
  await until(`baton_certificate_expiry_timestamp_seconds${OWN} - time() > 364 * 86400`, 3);
  await until(
    'sum(baton_operator_api_requests_total{result="success"}) > 0 and sum(baton_operator_reconciles_total) > 0',
  );

  const operator = (await activeOperator()).metadata.name;
  for (const pod of [`baton-system/pods/${operator}:8081`, `default/pods/${leader}:7472`]) {
    const page = await kubectl(['get', '--raw', `/api/v1/namespaces/${pod}/proxy/metrics`]);
    expect(await promtool(['check', 'metrics'], `${page}\n`)).toBe('');
  }
});

test('the page follows a rolling restart, and shows the leader move', async () => {
  const before = (await database.leader()).metadata.name;
  const page = await open(url, { viewport: { width: 1000, height: 800 }, deviceScaleFactor: 2 });
  await page.getByRole('link', { name: 'default/shop' }).click();
  await page.locator('.member.leader', { hasText: before }).waitFor();
  await page
    .locator('.member.serving', { hasText: /lag \d/ })
    .nth(1)
    .waitFor();
  expect(await page.locator('.node h3').allTextContents()).toEqual(['n1', 'n2', 'n3']);

  const restart = await ask(database, { restart: {} });
  await page.getByLabel('Operations').getByText('1/3').waitFor();
  await photograph(page, 'rolling');
  await restart.succeeded();
  const after = (await database.leader()).metadata.name;
  await page.getByLabel('Operations').getByText('3/3').waitFor();
  await page.locator('.member.leader', { hasText: after }).waitFor();
  await page.getByLabel('Changes of leader').getByText(`Handover: from ${before} to ${after}`).waitFor();
  await photograph(page, 'rolled');
  await photograph(page.getByLabel('Timeline'), 'timeline');
  expect(after).not.toBe(before);
  expect(await page.locator('.change.handover').count()).toBe(1);
  expect(await page.locator('.timeline g:has(.restarting)').count()).toBe(3);
  expect(await page.locator('.timeline .down').count()).toBe(0);

  await until(`sum(increase(baton_leader_changes_total{name="shop",change="handover"}[5m])) > 0`);
  await until('sum(increase(baton_leader_change_duration_seconds_sum{change="handover"}[5m])) > 0');
  await until('sum(increase(baton_operations_finished_total{verb="restart",phase="Succeeded"}[5m])) > 0');
  await until('ALERTS{name="shop",alertstate="firing"}', 0);
});

test("a report has the members' and the operator's logs, and no password, although the engine logged it", async () => {
  const [{ password }, leader] = [await database.credentials(), (await database.leader()).metadata.name];
  await expect(database.sql(leader, `select '${password}'::int`)).rejects.toThrow(password);
  await waitFor('the log', async () => (await kubectl(['logs', leader])).includes(password));
  const file = join(scratch().folder, 'report.tar.gz');
  await baton(['report', 'shop', '--file', file]);
  const text = execFileSync('tar', ['-xzOf', file], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  for (const said of ['missing: []', 'the leader changed', 'reason: Switchover', "select '[redacted]'::int"])
    expect(text).toContain(said);
  expect([text.includes(password), text.includes('PRIVATE KEY')]).toEqual([false, false]);
});

test("a deleted Cluster's series go away", async () => {
  await database.remove();
  await until(`{__name__=~"baton_.+",name="shop"}`, 0);
});
