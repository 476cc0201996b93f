// These build on each other: two sites are peered, and the primary then moves between them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { accessTo, cephUp, onSite, stopSite } from '../../../tools/lab/lab.ts';
import { killEngine, signalProcesses } from '../../../tools/testbed/api.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { conditionIn, expectHidden, peersIn, twoSites, uidsOf } from '../mirroring.ts';
import { ask, perform } from '../operating.ts';

const { a, b } = twoSites();
const MODES = ['journal', 'snapshot'] as const;
const pool = 'rbd';
const SLOW = { timeout: 600_000 };

const writing = (mode, total) => `rbd bench --io-type write --io-pattern rand --io-total ${total} ${mode}`;

/** Gives the new checksums. */
async function write(site) {
  const before = await checksums(site);
  await site.sh(`${MODES.map((mode) => writing(mode, '512K')).join(';')}; rbd mirror image snapshot snapshot`);
  const after = await checksums(site);
  expect(after.filter((sum) => before.includes(sum))).toEqual([]);
  return after;
}

const checksums = (site) => Promise.all(MODES.map((mode) => site.checksum(mode)));

async function expectMirrored(from, to) {
  const sums = await write(from);
  for (const [index, mode] of MODES.entries()) await to.untilHolds(mode, sums[index]);
}

const isPrimary = async (site, image) => JSON.parse(await site.sh(`rbd info ${image} --format json`)).mirroring.primary;
const lastSnapshotAt = async (site) => JSON.parse(await site.sh('rbd snap ls --all snapshot --format json')).at(-1);
const primaries = (site) => Promise.all(MODES.map((mode) => isPrimary(site, mode)));
const leaderAt = async (site) =>
  (await site.until('to have a leader', ({ pools }) => pools?.[0]?.leader)).pools[0].leader;
const saying = (text) => (status) =>
  status.members?.length > 0 && status.members.every(({ message }) => message?.includes(text));

beforeAll(async () => {
  await a.create();
  await a.untilRunning();
  await b.kubectl(['apply', '-f', '-'], await a.baton(['mirror', 'token', 'dr', '--pool', pool, '--name', 'site-a']));
  await b.create({ count: 2, peers: { secretNames: ['site-a'] } });
  await b.untilRunning();
  for (const mode of MODES) await a.addImage(mode, mode);
});

describe('mirroring', SLOW, () => {
  test('an image arrives whole, in snapshot and in journal mode', async () => {
    await expectMirrored(a, b);
    const status = await b.until(
      'to replay both',
      ({ phase, pools }) => phase === 'Running' && pools[0].states.replaying === 2,
    );
    expect(conditionIn(status, 'Ready')).toMatchObject({ status: 'True', reason: 'Mirroring' });
    expect(status.peers).toEqual([
      { secretName: 'site-a', pool, direction: 'rx-tx', site: accessTo('a').fsid, state: 'Connected' },
    ]);
    expect(status.pools).toMatchObject([
      { name: pool, daemonHealth: 'OK', imageHealth: 'OK', leader: expect.stringMatching(/^dr-mirror-/) },
    ]);
  });

  test('baton status shows the lag of each image, at both sites', async () => {
    for (const [site, role] of [
      [b, 'copy'],
      [a, 'primary'],
    ] as const) {
      const shown = async () => {
        const text = await site.baton(['status', 'brm/dr']);
        const rows = [`journal +${role} +up.replaying +0 entries`, `snapshot +${role} +up.replaying +0s +\\w+ ago`];
        return rows.every((row) => new RegExp(`rbd/${row}`).test(text));
      };
      await waitFor(`the lag at site ${site.site}`, shown, { explain: () => site.baton(['status', 'brm/dr']) });
    }
  });

  test("each namespace has only its own site's keys, and a daemon not even the admin's", async () => {
    for (const [site, other] of [
      [a, b],
      [b, a],
    ]) {
      const { items } = JSON.parse(await site.kubectl(['get', 'secrets', '-o', 'json']));
      const held = items.flatMap(({ data }) => Object.values<string>(data).map(atob)).join();
      expect(held).toContain(accessTo(site.site).key);
      expect(held).not.toContain(accessTo(other.site).key);

      const { user } = await site.status();
      const [{ key, caps }] = JSON.parse(await site.sh(`ceph auth get ${user} --format json`));
      expect(caps).toEqual({ mon: 'profile rbd-mirror', osd: 'profile rbd' });
      const everything = 'cat /proc/[0-9]*/environ; grep -rsh . /run/baton /etc/baton /data /tmp; true';
      const [daemon] = await site.daemons();
      const seen = await site.kubectl(['exec', daemon.metadata.name, '--', 'sh', '-c', everything]);
      expect(seen).toContain(key);
      expect(seen).not.toContain(accessTo(site.site).key);
    }
  });

  test("it goes on after the leading daemon's pod is killed", async () => {
    const leader = await leaderAt(b);
    const pod = (await b.daemons()).find(({ metadata }) => metadata.name === leader);
    signalProcesses(pod, /^\/baton\/lib\/ld.so/, 'SIGSTOP');
    killEngine(pod);
    signalProcesses(pod, /^\/baton\/lib\/ld.so/, 'SIGKILL');
    await b.kubectl(['delete', 'pod', leader, '--now']);
    await expectMirrored(a, b);
    expect(await leaderAt(b)).not.toBe(leader);
    await b.untilRunning();
  });

  test("a restart replaces each daemon, the pool's leader last", async () => {
    const before = await uidsOf(b);
    const leader = await leaderAt(b);
    const restart = await ask(b, { restart: {} });
    const { members } = await restart.until('to finish one', ({ progress }) => progress === '1/2');
    expect(members.find(({ phase }) => phase !== 'Succeeded').name).toBe(leader);
    await restart.succeeded();
    expect((await uidsOf(b)).filter((uid) => before.includes(uid))).toEqual([]);
    await expectMirrored(a, b);
  });
});

describe('a planned failover', SLOW, () => {
  test('a promotion waits while the other site is primary, and can be cancelled', async () => {
    const promotion = await ask(b, { promote: { pool } });
    await promotion.until('to wait', saying('waiting for the other site to demote it'));
    await promotion.cancel();
    expect(await promotion.ended()).toMatchObject({ phase: 'Cancelled' });
    expect(await primaries(b)).toEqual([false, false]);
  });

  test('a demotion waits for a client that has the image open', async () => {
    const { file, args, env } = onSite('a', [
      'sh',
      '-c',
      `exec ${writing('snapshot', '64G')} --io-size 512 --io-threads 1`,
    ]);
    const client = spawn(file, args, { env, stdio: 'ignore', timeout: 60_000, killSignal: 'SIGKILL' });
    const ended = once(client, 'exit');
    onTestFinished(async () => {
      client.kill();
      await ended;
    });
    await waitFor('its lock', async () => (await a.sh('rbd lock ls snapshot')) !== '');
    const demotion = await ask(a, { demote: { pool, images: ['snapshot'] } });
    await demotion.until('to wait', saying('waiting for the client at'));
    await demotion.cancel();
    await demotion.ended();
    expect(await isPrimary(a, 'snapshot')).toBe(true);
  });

  test.each([
    ['fails over', a, b],
    ['fails back', b, a],
  ])('%s by Operations alone, with the last write', async (_, from, to) => {
    const promotion = await ask(to, { promote: { pool } });
    await from.sh(MODES.map((mode) => writing(mode, '512K')).join(';'));
    const last = await checksums(from);
    await perform(from, { demote: { pool } });
    expect(await promotion.succeeded()).toMatchObject({ progress: '2/2', members: MODES.map((name) => ({ name })) });
    expect([await primaries(from), await primaries(to)]).toEqual([
      [false, false],
      [true, true],
    ]);
    expect(await checksums(to)).toEqual(last);

    await perform(from, { demote: { pool } });
    await perform(to, { promote: { pool } });
    // The failback begins at once, before the other site has begun to follow.
    if (to === a) await expectMirrored(a, b);
  });

  test('two sites that promote at once make one primary', async () => {
    await perform(a, { demote: { pool, images: ['journal'] } });
    const arrived = async () => (await b.sh('rbd mirror image status journal')).includes('remote image is not primary');
    await waitFor('the demotion to arrive', arrived);
    const asked = await Promise.all([a, b].map((site) => ask(site, { promote: { pool, images: ['journal'] } })));
    const settled = await Promise.all(
      asked.map((one) => one.until('to win or lose', saying('the other site to demote'))),
    );
    expect(new Set(settled.map(({ phase }) => phase))).toEqual(new Set(['Running', 'Succeeded']));
    expect([await isPrimary(a, 'journal'), await isPrimary(b, 'journal')].filter(Boolean)).toHaveLength(1);
    if (settled[1].phase === 'Succeeded') {
      await perform(b, { demote: { pool, images: ['journal'] } });
      await asked[0].succeeded();
    } else await asked[1].cancel();
    await expectMirrored(a, b);
  });

  test('an image or a pool that does not exist fails, and the other images go on', async () => {
    const status = await (await ask(a, { promote: { pool, images: ['--force', 'journal'] } })).ended();
    expect(status).toMatchObject({
      phase: 'Failed',
      reason: 'ImagesFailed',
      message: expect.stringContaining('--force (pool rbd has no such image)'),
    });
    expect(status.members.map(({ phase }) => phase)).toEqual(['Failed', 'Succeeded']);
    await expect(a.baton(['demote', 'dr', '--pool', 'none'])).rejects.toThrow('this Ceph cluster has no pool none');
  });
});

describe('a disaster', SLOW, () => {
  test('a forced promotion overrides one that waits, and a resync ends the split brain', async () => {
    const former = await a.checksum('snapshot');
    await expectMirrored(a, b);
    await waitFor('site b to mark the last snapshot whole', async () => {
      const [there, here] = await Promise.all([a, b].map(lastSnapshotAt));
      return here.namespace.primary_snap_id === there.id && here.namespace.complete;
    });
    // The site is lost while both kinds of copy are on their way.
    const mirrored = await a.checksum('snapshot');
    await a.sh(writing('snapshot', '16M'));
    const latest = await a.checksum('snapshot');
    await a.sh(`${writing('journal', '4M')}; rbd mirror image snapshot snapshot`);
    await stopSite('a');
    const waiting = await ask(b, { promote: { pool } });
    await waiting.until('to give up on the other site', ({ message }) =>
      message.includes('the other site does not answer'),
    );
    await perform(b, { promote: { pool, force: true } });
    expect(await waiting.ended()).toMatchObject({ phase: 'Failed', reason: 'Superseded' });
    // Ceph 16.2.15 undoes half a copy by going back two snapshots, and not one.
    expect([former, mirrored, latest]).toContain(await b.checksum('snapshot'));
    const written = await write(b);

    await cephUp();
    await write(a);
    expect(await (await ask(a, { resync: { pool } })).ended()).toMatchObject({
      message: expect.stringContaining('primary at both sites'),
    });
    await perform(a, { demote: { pool, images: ['journal'] } });
    const resync = await ask(a, { resync: { pool, force: true } });
    await resync.until('to begin', saying('discard'));
    await a.kubectl(['delete', 'pod', '-l', 'baton.dev/component=admin']);
    await resync.succeeded();
    expect([await checksums(a), await checksums(b)]).toEqual([written, written]);
    await expectMirrored(b, a);
    await Promise.all([a.untilRunning(), b.untilRunning()]);
  });

  test('no key or token is shown anywhere', async () => {
    const keys = [];
    for (const site of [a, b]) keys.push(...(await site.sh('ceph auth ls 2>/dev/null')).match(/(?<=key: ).*/g));
    const token = atob(await b.kubectl(['get', 'secret', 'site-a', '-o', 'jsonpath={.data.token}']));
    await expectHidden([a, b], [...keys, token]);
  });
});

describe('deleting', () => {
  const leftAt = async (site) =>
    JSON.parse(await site.kubectl(['get', 'bms,secrets', '-l', 'baton.dev/rbd-mirror', '-o', 'json'])).items;

  test('removes its user and what it made, and leaves the images and the peer', async () => {
    const [{ user }, sums] = [await b.status(), await checksums(b)];
    await b.kubectl(['delete', 'brm', 'dr']);
    await waitFor('its sets and Secrets to go', async () => (await leftAt(b)).length === 0);
    expect(await b.sh('ceph auth ls 2>/dev/null; ceph config-key ls')).not.toContain(user);
    expect(await checksums(b)).toEqual(sums);
    expect(await peersIn(b, pool)).toHaveLength(1);
  });

  test('finishes while Ceph is down, and says which user is left', async () => {
    const [{ user }, sums] = [await a.status(), await checksums(a)];
    await stopSite('a');
    await a.kubectl(['delete', 'brm', 'dr', '--timeout=40s']);
    await waitFor('its sets and Secrets to go', async () => (await leftAt(a)).length === 0);
    expect(await a.kubectl(['get', 'events', '--field-selector=reason=UserLeftBehind'])).toContain(
      `ceph auth rm ${user}`,
    );
    await cephUp();
    expect(sums).not.toContain(undefined);
    expect(await checksums(a)).toEqual(sums);
  });
});
