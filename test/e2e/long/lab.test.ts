import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { systemClock } from '../../../src/base/clock.ts';
import { Client } from '../../../src/kube/client.ts';
import { HttpsTransport } from '../../../src/kube/https-transport.ts';
import { services } from '../../../src/kube/kinds.ts';
import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import { apiPort, controlPlaneAddress, nodeAddress } from '../../../tools/lab/cluster/addresses.ts';
import * as lab from '../../../tools/lab/lab.ts';
import { repositoryRoot, state, stateDirectory } from '../../../tools/lab/paths.ts';
import { groupFolders, processesIn, wholeLab } from '../../../tools/lab/system/cgroups.ts';

const obstacle = lab.whyLabCannotRun();
if (obstacle && process.env.CI === 'true') throw new Error(obstacle);

const image = postgresEngine.spec.versions[0]?.image;
const soon = { timeout: 90_000, interval: 200 };

interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

function start({ file, args, env }: lab.Command): ChildProcessWithoutNullStreams {
  return spawn(file, args, { env, cwd: repositoryRoot });
}

async function run(command: lab.Command, input = ''): Promise<Outcome> {
  const child = start(command);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]);
  return { code: child.exitCode, stdout: stdout.join('').trim(), stderr: stderr.join('').trim() };
}

function cli(...args: string[]): lab.Command {
  return { file: process.execPath, args: ['--import=tsx', 'tools/lab/main.ts', ...args], env: process.env };
}

async function succeed(command: lab.Command, input?: string): Promise<string> {
  const { code, stdout, stderr } = await run(command, input);
  if (code !== 0) throw new Error(`${command.args.join(' ')} failed: ${stderr}`);
  return stdout;
}

const verb = (line: string): Promise<string> => succeed(cli(...line.split(' ')));
const kubectl = (line: string, input?: object): Promise<string> =>
  succeed(lab.inLab(['kubectl', ...line.split(' ')]), JSON.stringify(input));
const field = (object: string, path: string): Promise<string> => kubectl(`get ${object} -o jsonpath={${path}}`);
const inPod = (pod: string, script: string): Promise<Outcome> =>
  run(lab.inLab(['kubectl', 'exec', pod, '--', 'sh', '-ec', script]));

/** A non-root pod with a claim of the same name at /data. */
async function startPod(name: string, node: number, claim: object, script = 'exec sleep infinity'): Promise<void> {
  const metadata = { name, labels: { app: name } };
  const resources = { requests: { storage: '300Mi' } };
  const spec = {
    nodeSelector: { 'kubernetes.io/hostname': `n${node}` },
    // By default the kubelet opens every file to the group at each mount, which PostgreSQL refuses.
    securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: 'OnRootMismatch' },
    terminationGracePeriodSeconds: 0,
    containers: [{ name, image, command: ['sh', '-ec', script], volumeMounts: [{ name, mountPath: '/data' }] }],
    volumes: [{ name, persistentVolumeClaim: { claimName: name } }],
  };
  const items = [
    { kind: 'PersistentVolumeClaim', spec: { accessModes: ['ReadWriteOnce'], resources, ...claim } },
    { kind: 'Pod', spec },
  ].map((item) => ({ apiVersion: 'v1', metadata, ...item }));
  await kubectl('apply -f -', { apiVersion: 'v1', kind: 'List', items });
  await kubectl(`wait --for=condition=Ready --timeout=90s pod/${name}`);
}

async function growClaim(name: string, storage: string): Promise<void> {
  await kubectl(`patch pvc ${name} -p ${JSON.stringify({ spec: { resources: { requests: { storage } } } })}`);
  await expect.poll(() => field(`pvc/${name}`, '.status.capacity.storage'), soon).toBe(storage);
}

const volumePath = async (claim: string): Promise<string> =>
  field(`pv/${await field(`pvc/${claim}`, '.spec.volumeName')}`, '.spec.local.path');

const api = `${controlPlaneAddress}/${apiPort}`;
const kubeletOf = (node: number): string => `${nodeAddress(node)}/10250`;

async function connects(from: number, target: string): Promise<boolean> {
  // Less than the second after which TCP would send a lost SYN again.
  return (await run(lab.onNode(from, ['timeout', '0.8', 'bash', '--norc', '-c', `: </dev/tcp/${target}`]))).code === 0;
}

const reachOf = async (node: number): Promise<object> => ({
  api: await connects(node, api),
  toPeer: await connects(node, kubeletOf(1)),
  fromPeer: await connects(1, kubeletOf(node)),
});
const fullReach = { api: true, toPeer: true, fromPeer: true };

/** Notes what the lab holds now, and returns a function that lists whatever of it is left. */
function noteResources(): () => string[] {
  const cgroups = groupFolders(wholeLab);
  const networkOf = (pid: number | string): string | undefined => {
    try {
      return readlinkSync(`/proc/${pid}/ns/net`);
    } catch {
      return undefined;
    }
  };
  const networks = new Set(processesIn(cgroups).map(networkOf));
  for (const own of [undefined, networkOf('self')]) networks.delete(own);
  expect(networks.size).toBeGreaterThan(0);
  return () => [
    ...[stateDirectory, ...cgroups].filter((path) => existsSync(path)),
    ...readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && networks.has(networkOf(pid))),
    ...(readFileSync('/proc/self/mountinfo', 'utf8').match(/.*baton-lab.*/g) ?? []),
    ...(execFileSync('losetup', ['--list'], { encoding: 'utf8' }).match(/.*pvc-.*/g) ?? []),
  ];
}

describe.skipIf(obstacle)('the lab', () => {
  beforeAll(async () => {
    await lab.down();
    await verb('up --bare');
  }, 600_000);
  afterAll(() => lab.down());

  it('passes stdin and the exit code through run and node, whatever KUBECONFIG says', async () => {
    for (const prefix of [['run'], ['node', '2']]) {
      const command = cli(...prefix, 'sh', '-c', 'cat; kubectl get nodes -o name; exit 7');
      const outcome = await run({ ...command, env: { ...command.env, KUBECONFIG: '/dev/null' } }, 'in\n');
      expect(outcome).toMatchObject({ code: 7, stdout: 'in\nnode/n1\nnode/n2\nnode/n3' });
    }
  });

  it('has no route out', async () => {
    for (const enter of [lab.inLab, (argv: string[]): lab.Command => lab.onNode(1, argv)]) {
      const routes = (await succeed(enter(['ip', 'route']))).split('\n');
      expect(routes.filter((route) => !/^10\.9[0-2]\./.test(route))).toEqual([]);
    }
  });

  it('names the nodes that exist when asked for another', async () => {
    expect(await run(cli('cut', '9'))).toMatchObject({ code: 1, stderr: expect.stringContaining('1, 2, 3') });
  });

  it('serves the API on a socket, and audits writes but not reads', async () => {
    const transport = new HttpsTransport(lab.apiAccess());
    onTestFinished(() => transport.close());
    const client = new Client({ transport, clock: systemClock, timeoutMs: 5000 });
    const metadata = { namespace: 'default', name: 'db' };
    expect(await client.get(services, metadata)).toBeUndefined();
    const spec = { selector: { app: 'db' }, ports: [{ port: 5432 }] };
    await client.create(services, { apiVersion: 'v1', kind: 'Service', metadata, spec });
    const audited = (): unknown[] =>
      (readFileSync(lab.auditLogPath(), 'utf8').match(/.*"resource":"services".*"name":"db".*\n/g) ?? []).map((line) =>
        JSON.parse(line),
      );
    await expect.poll(audited).toMatchObject([{ verb: 'create', level: 'Metadata', user: { username: 'lab:admin' } }]);
  });

  const query = async (sql: string): Promise<string> => {
    const psql = ['kubectl', 'exec', 'client', '--', 'psql', 'host=db connect_timeout=2', '-qAtc', sql];
    return (await run(lab.inLab(psql))).stdout;
  };

  it('runs PostgreSQL on a local volume, behind a Service that pods and nodes reach by name', async () => {
    const postgres = `export PGDATA=/data/pg
      [ -d $PGDATA ] || { initdb; echo 'host all all all trust' >>$PGDATA/pg_hba.conf; }
      exec postgres -c listen_addresses='*'`;
    await Promise.all([startPod('db', 2, {}, postgres), startPod('client', 1, {})]);
    await expect.poll(() => query('show lc_collate'), soon).toBe('C.UTF-8');
    expect(await query('create table kept as select 42; table kept')).toBe('42');
    expect(await connects(3, 'db.default.svc.cluster.local/5432')).toBe(true);
    const tools = await inPod('client', 'for p in pgbench pg_rewind pg_basebackup; do $p --version; done; id');
    expect(tools).toMatchObject({ code: 0, stdout: expect.stringContaining('uid=999(postgres) gid=999(postgres)') });
  });

  it("gives a pod's processes by the pids that this machine knows", async () => {
    const processes = lab.podProcesses(await field('pod/client', '.metadata.uid'));
    expect(processes.map(({ command }) => command)).toEqual(['sleep infinity']);
    for (const { pid } of processes) process.kill(pid, 'SIGKILL');
    const status = (name: string): Promise<string> => field('pod/client', `.status.containerStatuses[0].${name}`);
    await expect.poll(() => status('restartCount'), soon).toBe('1');
    await expect.poll(() => status('ready'), soon).toBe('true');
  });

  it('grows a local volume, and removes it on release', async () => {
    await startPod('scratch', 3, {});
    await growClaim('scratch', '1Gi');
    const path = await volumePath('scratch');
    expect((await inPod('scratch', 'echo written >/data/file')).code).toBe(0);
    expect(readFileSync(join(path, 'file'), 'utf8')).toBe('written\n');
    await kubectl('delete pod,pvc scratch');
    await expect.poll(() => kubectl('get pv'), soon).not.toContain('scratch');
    expect(existsSync(path)).toBe(false);
  });

  it('enforces the size of a sized volume, grows it while mounted, and frees its loop device on release', async () => {
    await startPod('small', 3, { storageClassName: 'sized' });
    const fill = 'dd if=/dev/zero of=/data/file bs=1M count=350';
    expect((await inPod('small', fill)).stderr).toContain('No space left on device');
    await growClaim('small', '600Mi');
    expect((await inPod('small', fill)).code).toBe(0);
    await kubectl('delete pod,pvc small');
    await expect.poll(() => execFileSync('losetup', ['--list'], { encoding: 'utf8' }), soon).not.toContain('pvc-');
  });

  it.each([
    ['cut 2', { api: false, toPeer: false, fromPeer: false }],
    ['cut 2 --from api', { api: false, toPeer: true, fromPeer: true }],
    ['cut 2 --from peers', { api: true, toPeer: false, fromPeer: false }],
    ['loss 2 100', { api: false, toPeer: false, fromPeer: false }],
  ])('drops the right traffic after %s, until it is healed', async (line, reach) => {
    await verb(line);
    expect(await reachOf(2)).toEqual(reach);
    expect(await reachOf(3)).toEqual(fullReach);
    await verb('heal 2');
    expect(await reachOf(2)).toEqual(fullReach);
  });

  it('loses only a share of the packets, and none at 0', async () => {
    const attempts = async (): Promise<boolean[]> => {
      const outcomes = [];
      while (outcomes.length < 20) outcomes.push(await connects(3, api));
      return outcomes;
    };
    await lab.setPacketLoss(3, 30);
    expect(new Set(await attempts())).toEqual(new Set([true, false]));
    await lab.setPacketLoss(3, 0);
    expect(new Set(await attempts())).toEqual(new Set([true]));
  });

  it('tells no peer when a node loses power, and brings it back with its data', async () => {
    await startPod('disk', 2, { storageClassName: 'sized' });
    await inPod('disk', 'echo kept >/data/file');
    const listen = 'exec 3</dev/tcp/db.default.svc.cluster.local/5432; echo open; read -t 5 <&3; echo $?';
    const peer = start(lab.onNode(1, ['bash', '--norc', '-c', listen]));
    await once(peer.stdout, 'data');
    const heard = peer.stdout.toArray();
    const uid = await field('pod/db', '.metadata.uid');
    await lab.powerOff(2);
    expect(lab.podProcesses(uid)).toEqual([]);
    const readTimedOut = '142\n';
    expect((await heard).join('')).toBe(readTimedOut);

    await verb('power-on 2');
    await expect.poll(() => query('table kept'), soon).toBe('42');
    await expect.poll(async () => (await inPod('disk', 'cat /data/file')).stdout, soon).toBe('kept');
  });

  it('stops and starts the API server while the pods go on', async () => {
    const controllers = () => ['controllers', 'scheduler'].map((name) => processesIn(groupFolders(name)).length);
    await verb('api stop');
    expect(controllers()).toEqual([0, 0]);
    await expect(kubectl('get nodes')).rejects.toThrow('refused');
    expect(await connects(3, 'db.default.svc.cluster.local/5432')).toBe(true);
    await verb('api start');
    expect(controllers()).toEqual([1, 1]);
    expect(await field('pod/db', '.status.phase')).toBe('Running');
  });

  it('adds a node that runs pods, and removes it with its volumes', async () => {
    expect(await verb('add-node')).toBe('n4');
    await startPod('guest', 4, { storageClassName: 'sized' });
    expect(await connects(4, 'db.default.svc.cluster.local/5432')).toBe(true);
    const path = await volumePath('guest');
    await verb('remove-node 4');
    expect(await kubectl('get nodes -o name')).toBe('node/n1\nnode/n2\nnode/n3');
    expect(existsSync(path)).toBe(false);
  });

  it('repairs every fault on the next up, and keeps the data', async () => {
    for (const line of ['cut 1', 'power-off 2', 'loss 3 50', 'api stop', 'up --bare']) await verb(line);
    expect([await reachOf(2), await reachOf(3)]).toEqual([fullReach, fullReach]);
    await expect.poll(() => query('table kept'), soon).toBe('42');
  });

  it('leaves nothing behind after down', async () => {
    const leftovers = noteResources();
    expect(leftovers()).toContainEqual(expect.stringMatching(/^\/dev\/loop/));
    await verb('down');
    expect(leftovers()).toEqual([]);
    expect(lab.isUp()).toBe(false);
  });

  const nodeIsBooting = (): boolean => existsSync(join(state.logs, 'n1.log'));

  it('leaves nothing behind after an up that crashed', async () => {
    const child = start(cli('up', '--bare'));
    await expect.poll(nodeIsBooting, { ...soon, interval: 10 }).toBe(true);
    expect((await run(cli('down'))).stderr).toContain('Another command');
    child.kill('SIGKILL');
    await once(child, 'exit');
    const leftovers = noteResources();
    await verb('down');
    expect(leftovers()).toEqual([]);
  });

  it('lets down interrupt an up of the same process', async () => {
    const outcome = lab.up({ bare: true }).catch((error: unknown) => error);
    await expect.poll(nodeIsBooting, { ...soon, interval: 10 }).toBe(true);
    const leftovers = noteResources();
    await lab.down();
    expect(await outcome).toMatchObject({ message: expect.stringContaining('Interrupted') });
    expect(leftovers()).toEqual([]);
  });
});
