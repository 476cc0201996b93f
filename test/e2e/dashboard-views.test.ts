// Every view in Chromium, on a mock API server with made-up objects.
import { expect, test } from 'vitest';
import { controllerReference } from '../../src/kube/objects.ts';
import { ago, clusterIn, outage, resource, startUi, withOperator } from '../cli/dashboard.ts';
import { MockApi } from '../cli/mock-api.ts';
import { photograph, withBrowser } from './browsing.ts';

const open = withBrowser();
const MARKUP = '<img src=x onerror=alert(1)><b id="planted">bold</b>';

function brokenFleet(note = '') {
  const backup = { schedule: '0 3 * * *' };
  const stored = (hours) => ({
    backup: {
      count: 7,
      lastGood: { completionTime: ago(hours * 3600).toISOString() },
      earliestRecoverableTime: ago(6e5).toISOString(),
    },
  });
  const lost = `ledger-db-0 is on node n1, which is down. ledger-db-1 does not answer on node n2. ${note}`;
  const pools = [
    {
      name: `rbd${note}`,
      daemonHealth: 'OK',
      imageHealth: 'ERROR',
      images: 2,
      replaying: 1,
      leader: 'dr-mirror-0',
      message: `The copy of vm-7 is up+error (split-brain) ${note}`,
    },
  ];
  const peers = [
    {
      secretName: 'site-b',
      pool: 'rbd',
      direction: 'rx-tx',
      site: `b${note}`,
      state: 'Unreachable',
      message: 'it does not answer',
    },
  ];
  const [{ status: unhealthy }] = clusterIn('dr', 'Degraded', {
    faults: { Degraded: { reason: 'PoolUnhealthy', message: 'Pool rbd: 1 of its 2 images are being mirrored.' } },
  });
  const mirror = resource('RbdMirror', 'dr', {}, { ...unhealthy, cephVersion: '16.2.15', pools, peers });
  const ofMirror = { 'baton.dev/rbd-mirror': 'dr', 'baton.dev/component': 'admin' };
  const admin = { members: [{ name: 'dr-admin-0', ready: true }], replicas: 1, readyReplicas: 1 };
  const pod = (name, nodeName, labels, status = {}) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'default', labels: { ...labels, 'baton.dev/member': name } },
    spec: { nodeName },
    status,
  });
  const steps = [
    { name: 'ledger-db-2', phase: 'Succeeded' },
    { name: 'ledger-db-1', phase: 'Running' },
    { name: 'ledger-db-0', phase: 'Pending' },
  ];
  return [
    ...clusterIn('accounts', 'Running', { spec: { backup }, status: stored(5) }),
    ...clusterIn('billing', 'Running', {
      spec: { backup },
      status: stored(60),
      remarks: { BackupsAtRisk: { reason: 'RepositoryUnusable', message: `The bucket refuses the key. ${note}` } },
    }),
    ...clusterIn('carts', 'Updating', {
      ready: 2,
      seconds: 20,
      faults: { UpToDate: { reason: 'Rolling', message: 'Restarting carts-db-2.' } },
    }),
    ...clusterIn('ledger', 'Failed', { ...outage(lost), labels: { team: `payments${note}` } }),
    ...[1, 2, 3].map((node) => pod(`ledger-db-${node - 1}`, `n${node}`, { 'baton.dev/cluster': 'ledger' })),
    ...clusterIn('search', 'Updating', {
      ready: 2,
      faults: { UpToDate: { reason: 'RolloutBlocked', message: 'search-db-2 cannot be scheduled: Insufficient cpu.' } },
    }),
    resource(
      'Operation',
      'restart-ledger',
      { target: { name: 'ledger' }, restart: {} },
      {
        phase: 'Running',
        reason: 'Blocked',
        progress: '1/3',
        members: steps,
        message: `It waits for a leader. ${note}`,
      },
    ),
    resource(
      'Operation',
      'scale-carts',
      { target: { name: 'carts' }, scale: {} },
      { phase: 'Succeeded', progress: '3/3', message: 'The members run the spec.' },
    ),
    resource(
      'Backup',
      'billing-1',
      { target: { name: 'billing' } },
      { phase: 'Failed', message: `The bucket refuses the key. ${note}` },
    ),
    resource('Backup', 'accounts-1', { target: { name: 'accounts' } }, { phase: 'Succeeded', storedBytes: 3e9 }),
    {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: 'ledger.1', namespace: 'default' },
      involvedObject: { kind: 'Cluster', name: 'ledger', uid: 'ledger' },
      type: 'Warning',
      reason: 'Failover',
      message: `ledger-db-0 leads epoch 4. ${note}`,
      lastTimestamp: ago(900).toISOString(),
    },
    mirror,
    resource('MemberSet', 'dr-admin', { driver: 'rbd-admin' }, admin, {
      labels: ofMirror,
      ownerReferences: [controllerReference(mirror)],
    }),
    pod('dr-admin-0', 'n1', ofMirror, { podIP: '192.0.2.1' }),
  ];
}

async function show(objects, options?) {
  const mock = withOperator(await MockApi.start(objects));
  const images = [
    {
      pool: 'rbd',
      name: 'vm-1',
      isPrimary: false,
      state: 'up+replaying',
      secondsBehind: 40,
      copyTakenAt: ago(100).toISOString(),
    },
    { pool: 'rbd', name: 'vm-7', isPrimary: false, state: 'up+error', note: 'split-brain' },
  ];
  const flags = { fenced: false, ready: true, streaming: false, prepared: false, leaving: false, needsRestart: false };
  mock.pages['dr-admin-0/observation'] = {
    podUid: 'dr-admin-0',
    volumeId: 'v',
    data: 'intact',
    engine: 'up',
    state: 'running',
    followers: [],
    closeFollowers: [],
    ...flags,
  };
  mock.pages['dr-admin-0/replication'] = { unit: 'entries', details: { images } };
  const ui = await startUi(mock);
  const page = await open(ui.url, options);
  const visit = async (path, text) => {
    await page.goto(`${ui.url}#/${path}`);
    await page.locator('main').getByText(text).first().waitFor();
  };
  return { mock, ui, page, visit };
}

const VIEWS = [
  ['fleet', 'need you', 'There is no Cluster'],
  ['operations', 'baton cancel restart-ledger -n default', 'There is no Operation'],
  ['backups', 'Clusters without a repository: 3', 'Nothing here is backed up'],
  ['mirrors', 'Unreachable', 'There is no RbdMirror'],
  ['Cluster/default/ledger', 'leads epoch 4', 'There is no Cluster default/ledger'],
  ['RbdMirror/default/dr', 'rbd/vm-7', 'There is no RbdMirror default/dr'],
];
const titleOf = (path) => path.split('/')[0].toLowerCase();

test('every view says when it is empty', async () => {
  const { page, visit } = await show([]);
  for (const [path, , text] of VIEWS) {
    await visit(path, text);
    await photograph(page, `empty-${titleOf(path)}`);
  }
  expect(await page.getByRole('alert').textContent()).toBe('');
});

test('every view shows what is broken, the worst first, in light and dark and on a narrow screen', async () => {
  const { page, visit } = await show(brokenFleet());
  const backgrounds = new Set();
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 1280],
    ['light', 420],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 600 });
    for (const [path, text] of VIEWS) {
      await visit(path, text);
      await photograph(page, `broken-${titleOf(path)}-${colorScheme}-${width}`);
      expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(width);
    }
    backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
  }
  expect(backgrounds.size).toBe(2);
  await visit('fleet', '4 of 6 need you');
  expect(await page.locator('tbody a').allTextContents()).toEqual(
    ['ledger', 'dr', 'search', 'billing', 'carts', 'accounts'].map((name) => `default/${name}`),
  );
  await visit('Cluster/default/ledger', 'baton failover ledger -n default');
  expect(await page.getByLabel('Whether to step in').textContent()).toContain('Yes.Bring back the leader');
});

test('markup in a message or a label is shown as text', async () => {
  const { page, visit } = await show(brokenFleet(MARKUP));
  for (const [path] of VIEWS) {
    await visit('no-such-view', 'There is no');
    await visit(path, MARKUP);
    expect(await page.locator('img, #planted').count()).toBe(0);
  }
  await visit('Cluster/default/ledger', `team=payments${MARKUP}`);
});

test('the keyboard alone finds one of a thousand Clusters, and copies a command', async () => {
  const fleet = Array.from({ length: 1000 }, (_, index) => clusterIn(`c${index}`)).flat();
  const { page } = await show(fleet, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByText('1000 healthy').waitFor();
  await page.keyboard.press('/');
  await page.keyboard.type('c99');
  await page.locator('tbody tr').nth(11).waitFor({ state: 'detached' });
  for (const key of ['ArrowDown', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'default/c990' }).waitFor();
  for (const key of ['j', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
    'baton logs c990 --member c990-db-0 -n default --context=mock',
  );
  await page.keyboard.press('2');
  await page.getByText('There is no Operation').waitFor();
});

test('it says when the connection is lost, keeps what it showed, and returns by itself', async () => {
  const { page, ui, visit } = await show(brokenFleet());
  await visit('fleet', 'need you');
  // A process that is frozen closes no connection.
  ui.child.kill('SIGSTOP');
  await page.getByRole('alert').getByText('The connection to baton ui is lost').waitFor();
  await photograph(page, 'lost');
  expect(await page.locator('tbody tr').count()).toBe(6);
  ui.child.kill('SIGCONT');
  await page.getByText('Live', { exact: true }).waitFor();
});
