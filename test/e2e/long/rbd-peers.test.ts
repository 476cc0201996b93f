// Site a is run by hand here, and site b by one RbdMirror that lives through all of these.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { accessTo } from '../../../tools/lab/lab.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { operatorWritesFromNow } from '../audit-log.ts';
import { perform } from '../operating.ts';
import { conditionIn, expectHidden, peersIn, twoSites, uidsOf } from '../mirroring.ts';

const { a, b } = twoSites();
let token;

const altered = (change) => btoa(JSON.stringify({ ...JSON.parse(atob(token)), ...change }));
const naming = (...secretNames) => b.change({ peers: { secretNames } });
const waitForPeers = (pool, what, holds) => waitFor(what, async () => holds(await peersIn(b, pool)));

beforeAll(async () => {
  const create = (pools) => pools.map((pool) => `ceph osd pool create ${pool} 2; rbd pool init ${pool}`).join(';');
  await Promise.all([
    a.sh(create(['second', 'theirs'])),
    b.sh(create(['second', 'theirs', 'only-b', 'dead', 'locked'])),
  ]);
  for (const pool of ['rbd', 'second', 'theirs']) token = await a.token(pool);
});

describe('peers', () => {
  test('each bad one is reported, and blocks neither the good one nor the daemons', async () => {
    const wrongKey = await a.sh('ceph-authtool --gen-print-key');
    const bad = {
      absent: [undefined, 'Invalid', 'there is no Secret absent with the label baton.dev/watch'],
      'no-token': [{ pool: 'x' }, 'Invalid', 'token: the Secret has no such key'],
      'no-pool': [{ token }, 'Invalid', 'pool: the Secret has no such key'],
      garbage: [{ token: 'not a token', pool: 'x' }, 'Invalid', 'token: it is no bootstrap token'],
      twice: [{ token: btoa(token), pool: 'x' }, 'Invalid', 'base64 once too often'],
      own: [{ token: await b.token('only-b'), pool: 'x' }, 'Invalid', "this site's own"],
      sideways: [{ token, pool: 'x', direction: 'tx-only' }, 'Invalid', 'direction: write rx-tx or rx-only'],
      nowhere: [{ token, pool: '--help' }, 'Invalid', 'this Ceph cluster has no pool --help'],
      'only-b': [{ token, pool: 'only-b' }, 'Invalid', 'the other site has no pool only-b'],
      dead: [
        { token: altered({ mon_host: '10.90.0.1:3399' }), pool: 'dead' },
        'Unreachable',
        'does not answer in time',
      ],
      locked: [{ token: altered({ key: wrongKey }), pool: 'locked' }, 'Invalid', 'does not accept the key'],
    };
    for (const [name, [fields]] of Object.entries(bad)) if (fields) await b.putPeer(name, fields);
    await a.addImage('early', 'snapshot');
    await b.putPeer('good', { token, pool: 'rbd' });
    await b.create({ peers: { secretNames: [...Object.keys(bad), 'good'] } });
    const { peers } = await b.until('to judge every peer', (status) =>
      status.peers.every(({ state }) => state !== 'Pending'),
    );
    expect(peers).toMatchObject([
      ...Object.entries(bad).map(([secretName, [, state, text]]) => ({
        secretName,
        state,
        message: expect.stringContaining(text),
      })),
      { secretName: 'good', state: 'Connected' },
    ]);
    await a.addImage('disk', 'snapshot');
    await b.untilHolds('disk', await a.checksum('disk'));
    await b.until('to ask for a snapshot', ({ pools }) => JSON.stringify(pools).includes('early has yet to begin'));
    await a.sh('rbd mirror image snapshot early');
    await b.untilHolds('early', await a.checksum('early'));
    expect(await b.status()).toMatchObject({ phase: 'Degraded', daemons: { readyReplicas: 1 } });
    await expectHidden([b], [token, wrongKey, JSON.parse(atob(token)).key, accessTo('b').key]);
  });

  test('a changed token and a changed direction are followed, by the same peer', async () => {
    await naming('good');
    const [{ uuid }] = await peersIn(b, 'rbd');
    const key = await a.sh(`ceph auth get-or-create-key client.other mon 'profile rbd-mirror-peer' osd 'profile rbd'`);
    // An import sets the key, and then the user. This makes sure that the daemon looks in between.
    await b.sh(`cat > /tmp/key; rbd mirror pool peer set rbd ${uuid} key-file /tmp/key`, key);
    const healthIn = ({ pools }) => pools.find(({ name }) => name === 'rbd').daemonHealth;
    await b.until('to fail with the new key', (status) => healthIn(status) === 'ERROR');
    await b.putPeer('good', { token: altered({ client_id: 'other', key }), pool: 'rbd', direction: 'rx-only' });
    await waitForPeers('rbd', 'the new direction', ([peer]) => peer.direction === 'rx-only');
    expect(await peersIn(b, 'rbd')).toMatchObject([{ uuid, key, client_name: 'client.other' }]);
    await b.until('to be healthy', (status) => status.phase === 'Running' && healthIn(status) === 'OK');
    await a.addImage('later', 'snapshot');
    await b.untilHolds('later', await a.checksum('later'));
  });

  test("a peer goes when it leaves the spec, unless it is not Baton's or only its Secret is broken", async () => {
    await b.sh('rbd mirror pool peer bootstrap import theirs -', token);
    for (const pool of ['second', 'theirs']) await b.putPeer(pool, { token, pool });
    await naming('good', 'second', 'theirs');
    await b.until('to connect all', ({ peers }) => peers.every(({ state }) => state === 'Connected'));

    // The pod that added them is gone, and the next learns from Ceph which they are.
    await b.change({ paused: true });
    await b.kubectl(['delete', 'secret', 'good']);
    await naming('good');
    await b.kubectl(['delete', 'pod', '-l', 'baton.dev/component=admin']);
    await b.until('to hear from the next pod', ({ pools }) => pools);
    expect(await peersIn(b, 'second')).toHaveLength(1);
    await b.change({ paused: null });
    await waitForPeers('second', 'its peer to go', (peers) => peers.length === 0);
    expect([await peersIn(b, 'rbd'), await peersIn(b, 'theirs')].map(({ length }) => length)).toEqual([1, 1]);
  });

  test('with no peer in the spec, the daemons serve a pool that somebody else has peered', async () => {
    await naming();
    await waitForPeers('rbd', 'its peer to go', (peers) => peers.length === 0);
    await a.addImage('theirs/disk', 'journal');
    await b.untilHolds('theirs/disk', await a.checksum('theirs/disk'));
    expect(await b.checksum('disk')).toBeDefined();
    await b.untilFault('Ready', 'NoPeer');
  });
});

describe('the daemons', () => {
  test('get a new key when theirs is taken away, and never the old one back', async () => {
    const [{ user }, before] = [await b.status(), await uidsOf(b)];
    const keyOf = () => b.sh(`ceph auth get-key ${user}`).catch(() => undefined);
    const old = await keyOf();
    await b.sh(`ceph auth rm ${user}`);
    expect(await waitFor('another key', keyOf)).not.toBe(old);
    await waitFor('another daemon', async () => !(await uidsOf(b)).some((uid) => before.includes(uid)));
    await a.addImage('theirs/next', 'journal');
    await b.untilHolds('theirs/next', await a.checksum('theirs/next'));
  });

  test('start and mirror although other pools have a dead peer, or one that refuses the key', async () => {
    const spoil = (pool, key, value) => `
      rbd mirror pool enable ${pool} image
      uuid=$(rbd mirror pool peer add ${pool} client.peer@gone --remote-mon-host 10.90.0.1:3300 --remote-key-file /tmp/key)
      rbd mirror pool peer set ${pool} $uuid ${key} ${value}`;
    const wrongKey = 'ceph-authtool --gen-print-key > /tmp/key';
    await b.sh(
      wrongKey + spoil('dead', 'mon-host', '10.90.0.1:3399') + spoil('locked', 'client', 'client.rbd-mirror-peer'),
    );
    await perform(b, { restart: {} });
    await a.addImage('theirs/third', 'journal');
    await b.untilHolds('theirs/third', await a.checksum('theirs/third'));
    await b.sh('for pool in dead locked; do ceph osd pool rm $pool $pool --yes-i-really-really-mean-it; done');
  });

  test('take their count, placement, resources and metadata from the spec, under a disruption budget', async () => {
    await b.putPeer('good', { token, pool: 'rbd' });
    await b.change({
      count: 2,
      peers: { secretNames: ['good'] },
      resources: { requests: { memory: '200Mi' } },
      scheduling: { nodeSelector: { 'kubernetes.io/hostname': 'n2' } },
      podMetadata: { labels: { team: 'storage' } },
    });
    await b.untilRunning();
    const wanted = {
      metadata: { labels: { team: 'storage' } },
      spec: { nodeName: 'n2', containers: [{ resources: { requests: { memory: '200Mi' } } }] },
    };
    expect(await b.daemons()).toMatchObject([wanted, wanted]);
    expect(await b.kubectl(['get', 'pdb', 'dr-mirror', '-o', 'jsonpath={.spec.minAvailable}'])).toBe('1');
  });

  test('cause no write at rest', async () => {
    const settled = ({ peers, daemonHealth }) => peers.length === 0 || daemonHealth === 'OK';
    const status = await b.until('to replay all', ({ phase, pools }) => phase === 'Running' && pools.every(settled));
    expect(conditionIn(status, 'Ready').reason).toBe('Mirroring');
    const writes = operatorWritesFromNow();
    // Longer than the slowest of the checks that repeat.
    await sleep(35_000);
    expect(writes().filter(({ resource }) => resource !== 'leases')).toEqual([]);
  });
});
