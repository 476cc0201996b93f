import dns from 'node:dns';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { catalogue } from '../../../src/engines/valkey/catalogue.ts';
import { encode } from '../../../src/engines/valkey/resp.ts';
import { compareSeals } from '../../../src/protocol/lineage.ts';
import { KEYRING_FILE } from '../../../src/protocol/pod-layout.ts';
import { condaEnvironment } from '../../../tools/lab/programs/conda.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import { Group } from '../valkey-group.ts';

let programs, group, a, b, c;

beforeAll(async () => {
  programs = join(await condaEnvironment(['valkey-server=9.1.0'], () => {}), 'bin');
});
beforeEach(async () => {
  group = new Group(programs);
  [a, b, c] = group.pods;
  await group.start();
});
afterEach(() => group.stop());

/** Counts up in bursts until the connection ends, and gives the highest count that was acknowledged. */
async function countUntilDisconnected(client) {
  let highest = 0;
  while (client.status === 'ready') {
    const burst = Array.from({ length: 50 }, () => client.incr('count').catch(() => 0));
    highest = Math.max(highest, ...(await Promise.all(burst)));
  }
  return highest;
}

async function countTo(count) {
  const client = await group.connect(a);
  for (let step = 0; step < count; step++) await client.multi().incr('count').set('last', step).exec();
  await client.wait(2, 0);
  // Valkey puts off writing its log while a sync is under way, and some tests go on to change that file.
  await client.call('waitaof', 1, 0, 0);
}

const counts = () => Promise.all(group.pods.map((pod) => pod.cli('get', 'count')));
const untilCrashed = (pod) => pod.until('to refuse to lead', ({ problem }) => problem?.includes('has crashed'));

function logsOf({ dataDirectory }) {
  const directory = join(dataDirectory, 'appendonlydir');
  return readdirSync(directory).flatMap((name) => (name.endsWith('.incr.aof') ? [join(directory, name)] : []));
}

const busyFor = (seconds) => `
  local function now() local time = redis.call('TIME') return time[1] + time[2] / 1e6 end
  local deadline = now() + ${seconds}
  while now() < deadline do end`;

async function leaveAlone() {
  group.admit([a]);
  await group.order([a]);
  for (const { member } of [b, c]) await member.stop();
}

/** Wipes `c`, and gives the leader these settings before it is asked for the copy. */
async function beginCopy(...settings) {
  await a.cli('config', 'set', ...settings);
  rmSync(c.dataDirectory, { recursive: true });
  await c.signalEngine('SIGKILL');
  await waitFor('c to ask for a copy', async () => /ip=c,.*state=wait_bgsave/.test(await a.cli('info')));
}

test('a handover under load loses nothing, copies nothing, and disconnects the clients', async () => {
  const counting = countUntilDisconnected(await group.connect(a));
  await waitFor('writes', async () => Number(await c.cli('get', 'count')) > 1000);
  group.bump();
  const end = await group.seal(a);
  const acknowledged = await counting;
  await expect(group.connect(a)).rejects.toThrow('ECONNREFUSED');
  expect([await group.seal(b), await group.seal(c)]).toEqual([end, end]);

  await group.elect(b);
  expect(await (await group.connect(b)).incr('count')).toBeGreaterThan(acknowledged);
  expect([await b.info('sync_full'), await b.info('sync_partial_ok')]).toEqual(['0', '2']);
});

test.each([
  ['a handover', 'Handover', undefined],
  ['a halt', 'ColdStart', 'Halt'],
])('%s waits for a leader that is busy with a script', async (_, kind, cause) => {
  await countTo(3);
  (await group.connect(a)).eval(`redis.call('INCR', 'count') ${busyFor(7)}`, 0).catch(() => {});
  await a.until('to miss a probe', ({ engine }) => engine === 'hung');
  group.bump(kind, cause);
  const end = await group.seal(a);
  expect(end.isFloor).toBeUndefined();
  expect(await group.seal(b)).toEqual(end);
  expect(await b.cli('get', 'count')).toBe('4');
});

test('a sealed member refuses the application, also with a certificate that it trusts', async () => {
  const [ca, cert, key] = [KEYRING_FILE.authority, KEYRING_FILE.certificate, KEYRING_FILE.key].map((file) =>
    readFileSync(join(group.root, file)),
  );
  const port = Number((await a.cli('config', 'get', 'tls-port')).split('\n')[1]);
  const logIn = async () => {
    const socket = connect({ host: a.address, port, servername: 'a.test', ca, cert, key });
    socket.write(encode(['AUTH', group.settings.password]));
    const [answer] = await once(socket, 'data');
    socket.destroy();
    return String(answer);
  };
  expect(await logIn()).toMatch(/^\+OK/);
  group.bump();
  await group.seal(a);
  expect(await logIn()).toMatch(/^-WRONGPASS/);
});

test('a busy leader whose agent stops still sends its followers everything', async () => {
  (await group.connect(a)).eval(`redis.call('INCR', 'count') ${busyFor(7)}`, 0).catch(() => {});
  await a.until('to miss a probe', ({ engine }) => engine === 'hung');
  await a.member.stop();
  expect([await b.cli('get', 'count'), await c.cli('get', 'count')]).toContain('1');
});

test('a leader that never answers is killed in the end, in a handover too', async () => {
  await a.signalEngine('SIGSTOP');
  group.bump();
  expect(await group.seal(a)).toMatchObject({ isFloor: true });
});

test('a member that crashed and resumed alone feeds others only in a new epoch', async () => {
  await countTo(3);
  await leaveAlone();
  await a.signalEngine('SIGKILL');
  await a.until('to crash', ({ ready }) => !ready);
  await a.until('to resume', ({ ready }) => ready);
  await (await group.connect(a)).incr('count');
  await a.member.stop();
  await a.start();
  await a.until('to resume again', ({ ready }) => ready);

  for (const pod of [b, c]) await pod.start();
  group.admit(group.pods, [a]);
  // It never fulfils this order, only the next.
  group.order([a]).catch(() => {});
  await untilCrashed(a);
  group.bump('Failover');
  expect(await group.seal(a)).toMatchObject({ isFloor: true });
  await group.elect(a);
  expect(await counts()).toEqual(['4', '4', '4']);
});

test('a member that is silent while it replays slow commands is left to finish', async () => {
  await countTo(3);
  await leaveAlone();
  appendFileSync(logsOf(a).at(-1), encode(['DEBUG', 'SLEEP', 16]));
  await a.signalEngine('SIGKILL');
  await a.until('to crash', ({ ready }) => !ready);
  await a.until('to resume', ({ ready }) => ready);
  expect(await (await group.connect(a)).get('count')).toBe('3');
});

test('a follower that the leader has no connection left for says so, until it is let in', async () => {
  await b.member.stop();
  const client = await group.connect(a);
  await a.cli('config', 'set', 'maxclients', '4');
  await b.start();
  await b.until('to name the limit', ({ problem }) => problem?.includes('maxclients'));
  client.disconnect();
  await c.member.stop();
  await b.until('to recover', ({ streaming, problem }) => streaming && problem === undefined);
});

test('a copy goes on when the leader returns at another address', async () => {
  await countTo(3);
  await beginCopy('repl-diskless-sync-delay', '1000');
  await a.member.stop();
  a.address = '127.0.63.4';
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation((_, __, found) => {
    process.nextTick(found, null, [{ address: a.address, family: 4 }]);
  });
  onTestFinished(() => lookup.mockRestore());
  await a.start();
  await group.untilReplicating(a);
  expect(await counts()).toEqual(['3', '3', '3']);
});

test('a copy that cannot be stored fails with a reason, and is tried again', async () => {
  await countTo(3);
  await beginCopy('repl-diskless-sync-delay', '1000', 'rdb-key-save-delay', '500000');
  mkdirSync(join(c.dataDirectory, 'dump.rdb'));
  await a.cli('config', 'set', 'repl-diskless-sync-delay', '0');
  await c.until('to give a reason', ({ problem }) => problem?.includes('may be full'));
  await group.untilReplicating(a);
  expect(await counts()).toEqual(['3', '3', '3']);
});

test('a frozen follower does not keep the last writes from the other', async () => {
  const pid = Number(await c.info('process_id'));
  await countTo(3);
  process.kill(pid, 'SIGSTOP');
  group.bump();
  const end = await group.seal(a);
  expect(await group.seal(b)).toEqual(end);
  expect(await group.seal(c)).toMatchObject({ isFloor: true });
});

test('a follower that was stopped cleanly goes on without a copy', async () => {
  await countTo(3);
  const copies = await a.info('sync_full');
  await b.member.stop();
  await (await group.connect(a)).incr('count');
  await b.start();
  await group.untilReplicating(a);
  expect([await b.cli('get', 'count'), await a.info('sync_full')]).toEqual(['4', copies]);
});

test('members that were stopped cleanly resume by themselves, and a crash after that loses nothing', async () => {
  await countTo(3);
  for (const { member } of group.pods) await member.stop();
  for (const pod of group.pods) await pod.start();
  await group.untilReplicating(a);
  await countTo(2);
  await a.signalEngine('SIGKILL');
  await untilCrashed(a);
  expect(await counts()).toEqual(['5', '5', '5']);
});

test('a leader that crashed and has less does not resume, and ranks below its followers', async () => {
  await countTo(3);
  for (const log of logsOf(a)) truncateSync(log);
  await a.signalEngine('SIGKILL');
  await untilCrashed(a);
  expect(await counts()).toEqual(['', '3', '3']);

  group.bump('Failover');
  const floor = await group.seal(a);
  expect(floor.isFloor).toBe(true);
  expect(compareSeals(await group.seal(b), floor)).toBeGreaterThan(0);
  await group.elect(b);
  expect(await counts()).toEqual(['3', '3', '3']);
});

test('a leader whose files were removed says that it lost its data', async () => {
  await countTo(3);
  rmSync(a.dataDirectory, { recursive: true });
  await a.signalEngine('SIGKILL');
  await a.until('to report the loss', ({ data }) => data === 'broken');
  group.bump('Failover');
  expect(await group.seal(a)).toBeUndefined();
  await group.seal(b);
  await group.elect(b);
  expect(await counts()).toEqual(['3', '3', '3']);
});

test('a primary at the address of the leader feeds nobody unless it leads their epoch', async () => {
  await countTo(3);
  await a.signalEngine('SIGKILL');
  await untilCrashed(a);
  await a.cli('config', 'set', 'min-replicas-to-write', '0');
  await a.cli('replicaof', 'no', 'one');
  await a.cli('flushall');
  await waitFor('the followers to be turned away', async () => Number(await a.info('acl_access_denied_auth')) >= 4);
  expect(await counts()).toEqual(['', '3', '3']);
});

test('a leader that was cut off refuses writes, and later gives up those that only it had', async () => {
  await countTo(3);
  const client = await group.connect(a);
  group.bump('Failover');
  await Promise.all([group.seal(b), group.seal(c)]);
  await expect(client.incr('count')).rejects.toThrow('NOREPLICAS');
  await a.cli('spublish', 'only', 'here');
  await group.elect(b, [b, c]);
  await group.order([a]);
  await group.untilReplicating(b);
  expect(await counts()).toEqual(['3', '3', '3']);
  expect(await b.info('sync_full')).toBe('1');
});

test('the application cannot change replication, users or configuration', async () => {
  const client = await group.connect(a);
  const forbidden = ['replicaof no one', 'config set appendonly no', 'acl setuser x', 'psync ? -1', 'failover'];
  for (const command of [...forbidden, 'shutdown', 'client pause 1', 'replconf ack 1'])
    await expect(client.call(...command.split(' ')), command).rejects.toThrow('NOPERM');
  await expect(group.connect(a, 'wrong')).rejects.toThrow('WRONGPASS');
});

test('a parameter applies live, is refused whole if Valkey objects, and returns to its default', async () => {
  const apply = async (parameters) => {
    group.settings = { ...group.settings, parameters };
    await group.order();
    return (await b.cli('config', 'get', 'maxmemory')).split('\n')[1];
  };
  expect(await apply({ maxmemory: '64mb', activedefrag: 'true' })).toBe(String(64 * 2 ** 20));
  expect(await apply({ maxmemory: '32mb', timeout: 'x"\nport 1' })).toBe(String(64 * 2 ** 20));
  expect(b.seen.rejectedParameters).toContain('timeout');
  expect(await apply({ maxmemory: '32mb', databases: '4' })).toBe(String(64 * 2 ** 20));
  expect(b.seen.rejectedParameters).toContain('immutable');
  await apply({ appendonly: 'no' });
  expect(b.seen.rejectedParameters).toBe('appendonly is set by Baton: remove it');
  expect(await apply({})).toBe('0');
  expect(b.seen.rejectedParameters).toBeUndefined();
});

test('Valkey takes a value of every live parameter in the catalogue, and its default again', async () => {
  const sample = ({ type, example, values, minimum }) =>
    String(example ?? values?.at(-1) ?? (type === 'boolean' || minimum));
  const live = Object.entries(catalogue).filter(([, { restart }]) => !restart);
  for (const parameters of [Object.fromEntries(live.map(([name, parameter]) => [name, sample(parameter)])), {}]) {
    group.settings = { ...group.settings, parameters };
    await group.order();
    expect(a.seen.rejectedParameters).toBeUndefined();
  }
});
