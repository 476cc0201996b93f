import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withDefaults } from '../../api/roles.ts';
import { socketOf } from './action-client.ts';
import { serveActions } from './action-server.ts';
import { CommandDriver } from './driver.ts';

const never = new AbortController().signal;
const ROLES = withDefaults([{ name: 'leader', leader: true }, { name: 'follower' }]);
const AWKWARD = 'p"a ss/&$(BATON_MEMBER)$&`id`';
const sh = (script, more = {}) => ({ exec: { command: ['sh', '-c', script] }, ...more });
const failureOf = (promise) =>
  promise.then(
    () => 'it succeeded',
    ({ message }) => message,
  );

function member(actions, { context = {}, ...assigned } = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'command-'));
  const driver = new CommandDriver({
    member: 'kv-2',
    domain: 'kv-members.default.svc',
    command: ['sleep', '600'],
    port: 0,
    dataDirectory: join(directory, 'data'),
    runDirectory: directory,
    keyringDirectory: '/keyring',
    credentialsDirectory: directory,
    startupParameters: {},
    ...context,
  });
  const seats = { 'kv-10': { isFounder: false }, 'kv-2': { isFounder: true } };
  const roster = { datasetId: 'd1', founders: ['kv-2', 'kv-1'], seats, leader: 'kv-10' };
  const assign = (changes) => driver.assign({ roster, roles: ROLES, actions, ...assigned, ...changes });
  assign({});
  onTestFinished(async () => {
    await driver.stop();
    rmSync(directory, { recursive: true });
  });
  const read = (name) => readFileSync(join(directory, name), 'utf8');
  /** The pid that a script wrote to this file. */
  const pidIn = async (name) => {
    await expect.poll(() => existsSync(join(directory, name)) && read(name), { timeout: 20_000 }).toMatch(/\n/);
    return Number(read(name));
  };
  return { driver, directory, assign, read, pidIn };
}

async function probe(roleProbe, options) {
  const { driver } = member({ roleProbe }, options);
  await driver.start(never);
  return driver.probe(never);
}

function isAlive(pid) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
const untilGone = (pid) => expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
const WITH_CHILD = 'sleep 600 & echo $! > "$BATON_RUN_DIRECTORY/child"';

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, port: server.address().port };
}

describe('roleProbe', () => {
  test.each([
    ['echo follower', { role: 'follower', term: undefined }],
    ['echo noise >&2; printf " leader\\t007\\r\\n"', { role: 'leader', term: '7' }],
    ['echo leader 9007199254740993', { role: 'leader', term: '9007199254740993' }],
  ])('reads the role and the exact term from: %s', async (script, report) => {
    expect(await probe(sh(script))).toEqual(report);
  });

  const GARBAGE = 'roleProbe must print a role, and perhaps a term in decimal, but printed';
  test.each([
    ['echo leader; echo refused >&2; exit 3', 'roleProbe exited with 3: "leader refused"'],
    ['kill -9 $$', 'roleProbe was killed by SIGKILL'],
    ['echo boss 4', 'roleProbe must print a declared role (leader or follower), but printed "boss 4"'],
    ['true', `${GARBAGE} ""`],
    ['echo leader -1', `${GARBAGE} "leader -1"`],
    ['echo leader; echo follower', `${GARBAGE} "leader follower"`],
    ['printf "\\033[1mleader\\000"', `${GARBAGE} "?[1mleader?"`],
  ])('fails with its name and output for: %s', async (script, message) => {
    expect(await failureOf(probe(sh(script)))).toBe(message);
  });

  test('names a program that is not there', async () => {
    await expect(probe({ exec: { command: ['no-such-program'] } })).rejects.toThrow(
      /^roleProbe could not start.*no-such/,
    );
  });

  test('is only a health check where no roles are declared', async () => {
    expect(await probe(sh('echo anything at all'), { roles: [] })).toEqual({ role: undefined, term: undefined });
    await expect(probe(sh('false'), { roles: [] })).rejects.toThrow('roleProbe exited with 1');
  });

  test('is replaced by a connection to the port where there is none', async () => {
    const { server, port } = await listening();
    const { driver } = member({}, { roles: [], context: { port } });
    await expect(driver.probe(never)).rejects.toThrow('the engine is not running');
    await driver.start(never);
    expect(await driver.probe(never)).toEqual({ role: undefined, term: undefined });
    await once(server.close(), 'close');
    await expect(driver.probe(never)).rejects.toThrow(`the engine accepts no connection on 127.0.0.1:${port}`);
  });
});

describe('memberList', () => {
  const list = (lines) => member({ memberList: { exec: { command: ['printf', lines] } } }).driver.listPeers(never);

  test('takes names and hosts, in any order', async () => {
    expect(await list('kv-2.kv-members.default.svc.cluster.local learner\n\nkv-0\nkv-1.kv-members voter')).toEqual([
      { name: 'kv-0', isVoter: true },
      { name: 'kv-1', isVoter: true },
      { name: 'kv-2', isVoter: false },
    ]);
  });

  test.each(['', 'kv-0 boss', 'Error: no leader', '10.0.0.1', 'kv-0.kv-members.other.svc', 'kv-0\nkv-0 learner'])(
    'refuses %j',
    async (lines) => {
      expect(await failureOf(list(lines))).toMatch(/^memberList must print .*, but printed "/);
    },
  );
});

test('actions that are not declared mean no list, and caught up', async () => {
  const { driver, assign } = member({});
  expect(await driver.listPeers(never)).toBeUndefined();
  await driver.confirmCaughtUp(never);
  assign({ actions: { logSync: sh('echo 12 behind; false') } });
  await expect(driver.confirmCaughtUp(never)).rejects.toThrow('logSync exited with 1: "12 behind"');
});

test('a probe that keeps failing reads the same, although its output has the time in it', async () => {
  const { driver, assign } = member({ logSync: sh('date +%N; echo refused; false') });
  const first = await failureOf(driver.confirmCaughtUp(never));
  expect(await failureOf(driver.confirmCaughtUp(never))).toBe(first);
  assign({ actions: { logSync: sh('date +%N; echo behind; false') } });
  expect(await failureOf(driver.confirmCaughtUp(never))).toContain('behind');
});

test('a password that no environment can hold is refused without being quoted', async () => {
  const { driver } = member({}, { password: 'hunter\0two' });
  expect(await failureOf(driver.start(never))).toBe('the credentials hold a NUL character: change their Secret');
});

describe.each([
  ["the engine's image", undefined],
  ['its own image', 'tools:1'],
])('an exec action in %s', (_, image) => {
  async function switchover(script, { signal = never, timeoutSeconds = 30, ...options } = {}) {
    const made = member({ switchover: sh(script, { image, timeoutSeconds }) }, options);
    if (image) await serveActions(socketOf(image, made.directory));
    return { ...made, result: made.driver.perform('switchover', 'kv-10', signal).catch(({ message }) => message) };
  }

  test('that hangs is killed at its deadline, with what it started', async () => {
    const { result, pidIn } = await switchover(`trap "" TERM; ${WITH_CHILD}; echo asking; wait`, { timeoutSeconds: 2 });
    expect(await result).toBe('switchover did not end within 2 s: "asking"');
    await untilGone(await pidIn('child'));
  });

  test('is killed when it is cancelled', async () => {
    const abort = new AbortController();
    const { result, pidIn } = await switchover(`${WITH_CHILD}; wait`, { signal: abort.signal });
    const child = await pidIn('child');
    abort.abort(new Error('no longer wanted'));
    expect(await result).toBe('no longer wanted');
    await untilGone(child);
  });

  test('leaves nothing in the background', async () => {
    const { result, pidIn } = await switchover(`${WITH_CHILD}; echo done`);
    expect(await result).toBe('done');
    await untilGone(await pidIn('child'));
  });

  test('ends although a process outside its group holds its output open', async () => {
    const file = '"$BATON_RUN_DIRECTORY/child"';
    const escape = `setsid sh -c 'echo $$ > ${file}; exec sleep 600' & until [ -s ${file} ]; do sleep 0.01; done`;
    const { result, pidIn } = await switchover(`${escape}; echo done`);
    const child = await pidIn('child');
    onTestFinished(() => void process.kill(child));
    expect(await result).toBe('done');
    expect(isAlive(child)).toBe(true);
  });

  test('that floods its output is ended, and quoted briefly', async () => {
    const message = await (await switchover('yes flood >&2')).result;
    expect(message).toMatch(/^switchover printed more than 256 KiB: "flood flood/);
    expect(message.length).toBeLessThan(400);
  });

  test('gets the password as text in its environment only, and cannot show it in status', async () => {
    const script = `printf %s "$BATON_PASSWORD" | tee "$BATON_RUN_DIRECTORY/got"; echo ' $(BATON_PASSWORD) $(BATON_TARGET)'; false`;
    const { result, read } = await switchover(script, { password: AWKWARD });
    expect(await result).toBe('switchover exited with 1: "[password] $(BATON_PASSWORD) kv-10"');
    expect(read('got')).toBe(AWKWARD);
  });
});

test('an action says so when the pod has no container of its image yet, or that has died', async () => {
  const { driver, directory } = member({ logSync: sh('true', { image: 'tools:2' }) });
  await expect(driver.confirmCaughtUp(never)).rejects.toThrow(
    'logSync cannot run, because this pod has no container of tools:2',
  );
  writeFileSync(socketOf('tools:2', directory), '');
  await expect(driver.confirmCaughtUp(never)).rejects.toThrow('logSync lost its container of tools:2');
  await serveActions(socketOf('tools:2', directory));
  await driver.confirmCaughtUp(never);
});

test('an action is told what holds at the time of the call', async () => {
  const { driver, directory, assign, read } = member({ promote: sh('env > "$BATON_RUN_DIRECTORY/env"') });
  const told = async () => {
    await driver.perform('promote', 'kv-11', never);
    return Object.fromEntries(
      [...read('env').matchAll(/^BATON_(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
    );
  };
  writeFileSync(join(directory, 'username'), 'root');
  writeFileSync(join(directory, 'password'), 'old');
  const first = await told();
  expect(first).toMatchObject({
    HOST: 'kv-2.kv-members.default.svc',
    ORDINAL: '2',
    DATASET: 'd1',
    MEMBERS: 'kv-2 kv-10',
    FOUNDERS: 'kv-1 kv-2',
    JOINING: 'false',
    LEADER_HOST: 'kv-10.kv-members.default.svc',
    TARGET_HOST: 'kv-11.kv-members.default.svc',
    TARGET_ORDINAL: '11',
    USERNAME: 'root',
    PASSWORD: 'old',
  });
  const guide = readFileSync('docs/engines/writing-an-engine.md', 'utf8');
  const own = Object.keys(first).filter((name) => !(`BATON_${name}` in process.env));
  expect(own.filter((name) => !guide.includes(`\`BATON_${name}\``))).toEqual([]);

  assign({ password: 'new', roster: { datasetId: 'd1', founders: ['kv-2'], seats: { 'kv-2': { isFounder: false } } } });
  expect(await told()).toMatchObject({ PASSWORD: 'new', JOINING: 'true', LEADER: '', LEADER_HOST: '' });
});

describe('an HTTP action', () => {
  test.each([
    ['application/json', '{"key":"$(BATON_PASSWORD)"}', (body) => JSON.parse(body).key],
    ['application/x-www-form-urlencoded', 'key=$(BATON_PASSWORD)', (body) => new URLSearchParams(body).get('key')],
    ['text/plain', '$(BATON_PASSWORD)', (body) => body],
  ])('keeps text as text in its path and in a body of %s, and secrets out of status', async (type, body, valueIn) => {
    let got;
    const { port } = await listening(async (request, response) => {
      got = {
        method: request.method,
        url: request.url,
        login: request.headers.authorization,
        body: await text(request),
      };
      response.end(`${got.url} ${got.login} ${got.body}`);
    });
    const headers = { 'Content-Type': type, Authorization: 'Basic $(BATON_BASIC_AUTH)' };
    const http = { port, method: 'DELETE', path: '/$(BATON_TARGET)/$(OTHER)?key=$(BATON_PASSWORD)', headers, body };
    const output = await member({ memberLeave: { http } }, { password: AWKWARD }).driver.perform(
      'memberLeave',
      'kv-1',
      never,
    );
    expect({ ...got, body: valueIn(got.body) }).toEqual({
      method: 'DELETE',
      url: `/kv-1/$(OTHER)?key=${encodeURIComponent(AWKWARD)}`,
      login: `Basic ${btoa(`:${AWKWARD}`)}`,
      body: AWKWARD,
    });
    expect(output).toBe(
      `/kv-1/$(OTHER)?key=[password] Basic [password] ${body.replace('$(BATON_PASSWORD)', '[password]')}`,
    );
  });

  test('gives its body as the role', async () => {
    const { port } = await listening((_, response) => response.end('leader 3\n'));
    expect(await probe({ http: { port, path: '/' } })).toEqual({ role: 'leader', term: '3' });
  });

  test.each([
    ['fails', (response) => response.writeHead(503).end('leader'), 'got the status 503: "leader"'],
    ['redirects', (response) => response.writeHead(302, { location: '/' }).end(), 'got the status 302'],
    ['never answers', () => {}, 'did not end within 2 s'],
    ['never finishes', (response) => response.write('lead'), 'did not end within 2 s: "lead"'],
    ['floods', (response) => response.write('x'.repeat(2 ** 20)), 'printed more than 256 KiB: "xxx'],
    ['hangs up', (response) => response.destroy(), 'got no answer from port'],
  ])('fails if the engine %s', async (_, answer, message) => {
    const { port } = await listening((_request, response) => answer(response));
    await expect(probe({ http: { port, path: '/' }, timeoutSeconds: 2 })).rejects.toThrow(`roleProbe ${message}`);
  });
});

describe('the engine', () => {
  const exitOf = (driver) => new Promise((resolve) => driver.onExit(({ message }) => resolve(message)));

  test('starts after configure, with its parameters and no name of a leader', async () => {
    const script = 'cd "$0"; cat made "$BATON_PARAMETERS_FILE" > ../got; echo "${BATON_LEADER-unset}" >> ../got';
    const context = { command: ['sh', '-c', script, '$(BATON_DATA_DIRECTORY)'], startupParameters: { a: 'b\nc=\\' } };
    const { driver, read } = member(
      { configure: sh('echo $BATON_MEMBER > "$BATON_DATA_DIRECTORY/made"') },
      { context },
    );
    expect(await driver.hasData()).toBe(false);
    await Promise.all([exitOf(driver), driver.start(never)]);
    expect(read('got')).toBe('kv-2\na=b\\nc=\\\\\nunset\n');
    expect(await driver.hasData()).toBe(true);
  });

  test('does not start if configure fails', async () => {
    const { driver } = member({ configure: sh('echo not listed; false') }, { roles: [] });
    await expect(driver.start(never)).rejects.toThrow('configure exited with 1: "not listed"');
    await expect(driver.probe(never)).rejects.toThrow('the engine is not running');
    expect(await driver.hasData()).toBe(false);
  });

  test('is reported with its last line when it exits, and leaves no process', async () => {
    const command = ['sh', '-c', `${WITH_CHILD}; echo starting; echo "bad login $BATON_PASSWORD"; exit 2`];
    const { driver, pidIn } = member({}, { password: 'hunter2', context: { command } });
    const [message] = await Promise.all([exitOf(driver), driver.start(never)]);
    expect(message).toBe('the engine exited with 2: "bad login [password]"');
    await untilGone(await pidIn('child'));
  });

  test('is asked to stop, which is no exit, and leaves no process', async () => {
    const command = ['sh', '-c', `trap 'echo clean > "$BATON_RUN_DIRECTORY/end"; exit' TERM; ${WITH_CHILD}; wait`];
    const { driver, pidIn, read } = member({}, { context: { command } });
    const exits = [];
    driver.onExit((exit) => exits.push(exit));
    await driver.start(never);
    const child = await pidIn('child');
    await driver.stop();
    expect({ end: read('end'), exits }).toEqual({ end: 'clean\n', exits: [] });
    await untilGone(child);
  });
});
