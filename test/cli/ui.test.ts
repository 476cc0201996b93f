import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { describe, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../src/check/waiting.ts';
import { ago, clusterIn, lease, outage, startUi, withOperator } from './dashboard.ts';
import { MEMBERS, mockWithCluster, operation } from './fixtures.ts';
import { MockApi } from './mock-api.ts';
import { baton } from './run.ts';

async function ask(url, options = {}) {
  const [response] = await once(request(url, options).end(), 'response');
  onTestFinished(() => response.on('error', () => {}).destroy());
  return response;
}

/** What a page would hold, and every message that it took. */
async function follow(url, view) {
  const page = { parts: {}, updates: [] };
  createInterface(await ask(`${url}views/${view}`))
    .on('error', () => {})
    .on('line', (line) => {
      if (!line) return;
      const update = JSON.parse(line.slice('data: '.length));
      page.updates.push(update);
      Object.assign(page, { link: update.link, parts: { ...page.parts, ...update.changed } });
      for (const name of update.removed) delete page.parts[name];
    });
  page.until = (holds) =>
    waitFor('the view', () => page.link && holds(page), {
      timeoutMs: 20_000,
      explain: () => JSON.stringify(page.updates.at(-1)),
    });
  await page.until(({ link }) => link.isLoaded);
  return page;
}

test('it answers only on loopback, to its own names, with the token, and only reads', async () => {
  const mock = await mockWithCluster();
  const { url, child, ended } = await startUi(mock);
  const { origin, port, pathname } = new URL(url);
  const codeOf = async (...args) => (await ask(...args)).statusCode;
  for (const path of ['', 'main.js', 'style.css', 'views/fleet']) {
    expect(await codeOf(url + path)).toBe(200);
    expect(await codeOf(url + path, { headers: { host: 'localhost:1' } })).toBe(200);
    for (const host of ['rebound.example', `127.0.0.1.example:${port}`])
      expect(await codeOf(url + path, { headers: { host } })).toBe(403);
    for (const prefix of ['/', `/${'x'.repeat(pathname.length - 2)}/`, `${pathname.slice(0, -2)}/`])
      expect(await codeOf(origin + prefix + path)).toBe(403);
    expect(await codeOf(url + path, { method: 'POST' })).toBe(405);
  }
  expect([await codeOf(`${url}troubleshooting.md`), await codeOf(url.slice(0, -1))]).toEqual([404, 302]);
  expect((await ask(url)).headers['content-security-policy']).toContain("default-src 'none'");
  // This address is the machine's too, so a server on every address would answer.
  await expect(ask(url.replace('127.0.0.1', '127.0.0.2'))).rejects.toThrow('ECONNREFUSED');

  expect(await baton(['ui', '--port', port], { env: mock.env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--port: cannot listen'),
  });
  await (await follow(url, 'Cluster/default/orders')).until(({ parts }) => parts.subject.components[0].unit);
  child.kill('SIGINT');
  expect([(await ended).code, mock.writes]).toEqual([130, []]);
});

test('of a thousand Clusters, a change sends only the row that changed', async () => {
  const mock = await MockApi.start(Array.from({ length: 1000 }, (_, index) => clusterIn(`c${index}`)).flat());
  const page = await follow((await startUi(mock)).url, 'fleet');
  expect(Object.keys(page.parts)).toHaveLength(1000);
  page.updates.length = 0;
  mock.put(clusterIn('c7', 'Failed', outage('c7-db-0 has failed.'))[0]);
  mock.put(clusterIn('c8')[0], 'DELETED');
  await page.until(({ parts }) => !parts['Cluster/default/c8']);
  expect(page.updates.flatMap(({ changed }) => Object.values(changed))).toMatchObject([
    { name: 'c7', severity: 'down', needsYou: true },
  ]);
});

test("a Cluster's view has the live lag, and its timeline marks a handover", async () => {
  const mock = await mockWithCluster();
  const page = await follow((await startUi(mock)).url, 'Cluster/default/orders');
  await page.until(({ parts }) => parts.subject.components[0].members[2].lag === '2048');
  expect(page.parts.subject.components[0].actions[MEMBERS[1]]).toContainEqual({
    title: 'Make it the leader',
    command: `baton switchover orders --candidate ${MEMBERS[1]} -n default --context=mock`,
  });
  const set = mock.objects.find(({ kind }) => kind === 'MemberSet');
  const record = {
    ...set.status.record,
    epoch: 5,
    leader: MEMBERS[2],
    change: { ...set.status.record.change, kind: 'Handover' },
  };
  mock.put({ ...set, status: { ...set.status, record, servedEpoch: 5, leader: MEMBERS[2] } });
  const { lanes } = await page.until(
    ({ parts }) => parts.subject.timeline.changes.length === 2 && parts.subject.timeline,
  );
  expect(page.parts.subject.timeline.changes[1]).toMatchObject({ kind: 'handover', from: MEMBERS[0], to: MEMBERS[2] });
  expect(lanes.map(({ spans }) => spans.map(({ state }) => state))).toEqual([
    ['leader', 'serving'],
    ['serving'],
    ['serving', 'leader'],
  ]);
});

test("an Operation on a Cluster's set leads to that Cluster, since the set has no page", async () => {
  const mock = await mockWithCluster();
  mock.put(operation('roll', { target: { kind: 'MemberSet', name: 'orders-db' }, restart: {} }));
  const { parts } = await follow((await startUi(mock)).url, 'Cluster/default/orders');
  expect(parts.subject.operations).toMatchObject([{ target: { kind: 'Cluster', name: 'orders' } }]);
});

describe('it says what it cannot see', () => {
  test('a tenant gets their own namespace, without what they may not list', async () => {
    const mock = await mockWithCluster();
    mock.refusals.push([/v1alpha1\/clusters|rbdmirrors|leases|proxy/, 403]);
    const page = await follow((await startUi(mock)).url, 'Cluster/default/orders');
    await page.until(({ parts, link }) => parts.subject.notes.length > 0 && link.notes.length === 2);
    expect(page.link).toMatchObject({
      namespace: 'default',
      alarms: [],
      notes: [/rbdmirrors/, /Leases/].map((one) => expect.stringMatching(one)),
    });
    expect(page.parts.subject.notes).toEqual([expect.stringContaining('pods/proxy')]);
  });

  test('rights that lapse raise an alarm, and it goes on when they return', async () => {
    const mock = withOperator(await MockApi.start(clusterIn('c')));
    const page = await follow((await startUi(mock)).url, 'fleet');
    await waitFor('its six watches', () => mock.watches.size === 6);
    mock.refusals.push([/membersets/, 403]);
    for (const watch of mock.watches) watch.end();
    await page.until(({ link }) => link.alarms[0]?.startsWith('Cannot follow membersets'));
    mock.refusals.length = 0;
    mock.put(clusterIn('c', 'Running', { ready: 2 })[1]);
    await page.until(({ parts }) => parts['Cluster/default/c'].ready === 2);
  });

  test('no operator works, and then the API server falls silent and returns', async () => {
    const mock = await MockApi.start([lease(ago(600))]);
    const page = await follow((await startUi(mock)).url, 'fleet');
    await page.until(({ link }) => link.alarms[0]?.startsWith('No operator works'));
    mock.silences.push(/./);
    await page.until(({ link }) => link.alarms[0]?.startsWith('The API server does not answer'));
    mock.silences.length = 0;
    mock.put(lease(new Date()));
    await page.until(({ link }) => link.alarms.length === 0);
    expect(page.link.gaps).toEqual([{ from: expect.any(Number), until: expect.any(Number) }]);
  });

  test("an uninstalled operator's Lease is no alarm while another works", async () => {
    const leftover = { ...lease(ago(600)), metadata: { name: 'baton-operator', namespace: 'uninstalled' } };
    const page = await follow((await startUi(withOperator(await MockApi.start([leftover])))).url, 'fleet');
    await page.until(({ link }) => link.notes[0]?.includes('uninstalled'));
    expect(page.link.alarms).toEqual([]);
  });

  test('without Baton it does not start', async () => {
    const mock = await MockApi.start();
    mock.refusals.push([/baton\.dev/, 404]);
    expect(await baton(['ui'], { env: mock.env })).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('not installed'),
    });
  });
});
