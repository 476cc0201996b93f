import { readFileSync } from 'node:fs';
import { keyringName, LABEL, serviceHost } from '../../src/api/names.ts';
import { CLIENT_PORT } from '../../src/engines/nats/names.ts';
import { pods } from '../../src/kube/kinds.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { isPodReady } from '../../src/members/facts.ts';
import { PATH } from '../../src/protocol/pod-layout.ts';
import { natsImage } from '../lab/images/nats.ts';
import type { Credentials } from '../../src/check/client.ts';
import { api, enginePids, kubectl } from '../testbed/api.ts';
import { Crowd } from '../testbed/crowd.ts';
import { Database } from '../testbed/database.ts';
import { waitFor } from '../../src/check/waiting.ts';
import type { Settings } from './benchmark.ts';
import { medianOf, printTable } from './figures.ts';

const LEAVES = 3;
const CLIENTS = 500;
const PEER = 'bench-plain';

interface Contender {
  name: string;
  credentials: Credentials;
  /** Selects its pods. */
  labelSelector: string;
  beginRoll(): Promise<unknown>;
}

interface Roll {
  seconds: number;
  reconnects: number[];
}

/** The same leaves under Kubernetes' default rolling update. A hook gives them the same lame duck. */
function plainLeaves(config: string, keyring: string): object {
  const metadata = { name: PEER, labels: { app: PEER } };
  const container = {
    name: 'nats',
    image: natsImage.name,
    command: ['/nats-server', '--config', '/etc/nats/nats.conf'],
    readinessProbe: { tcpSocket: { port: CLIENT_PORT }, periodSeconds: 1 },
    lifecycle: { preStop: { exec: { command: ['/nats-server', '--signal', 'ldm=1'] } } },
    volumeMounts: [
      { name: PEER, mountPath: '/etc/nats' },
      { name: keyring, mountPath: PATH.keyring },
    ],
  };
  const volumes = [PEER, keyring].map((name) => ({ name, secret: { secretName: name } }));
  const template = {
    metadata: { labels: metadata.labels },
    spec: { containers: [container], volumes, terminationGracePeriodSeconds: 60 },
  };
  const items = [
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { 'nats.conf': config.replace(/^server_name.*/m, '') } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { selector: metadata.labels, ports: [{ port: CLIENT_PORT }] },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { replicas: LEAVES, selector: { matchLabels: metadata.labels }, template },
    },
  ];
  return { apiVersion: 'v1', kind: 'List', items };
}

async function prepareContenders(cores: Database): Promise<Contender[]> {
  const leaves = cores.tier('leaf');
  await cores.create({ replicas: 3 }, { leaf: { replicas: LEAVES } });
  await cores.untilConverged();
  const credentials = await cores.credentials();
  const [pid] = (await leaves.pods()).flatMap(enginePids);
  const config = readFileSync(`/proc/${pid}/root${PATH.run}/nats.conf`, 'utf8');
  await kubectl(['create', '-f', '-'], JSON.stringify(plainLeaves(config, keyringName(cores.setName))));
  await kubectl(['rollout', 'status', `deployment/${PEER}`]);

  // Each new value of a startup parameter rolls the leaves alone.
  let limit = 1000;
  const baton = (maxSurge: string): Contender => ({
    name: `Baton, maxSurge ${maxSurge}`,
    credentials,
    labelSelector: `${LABEL.memberSet}=${leaves.setName}`,
    beginRoll: () => leaves.changeComponent({ update: { maxSurge }, parameters: { max_subscriptions: ++limit } }),
  });
  const plain = {
    name: 'Deployment, maxSurge 25%',
    credentials: { ...credentials, host: serviceHost(PEER, 'default') },
    labelSelector: `app=${PEER}`,
    beginRoll: () => kubectl(['rollout', 'restart', `deployment/${PEER}`]),
  };
  return [baton('100%'), baton('25%'), plain];
}

/** From the change until the last old pod is gone. */
async function roll(contender: Contender): Promise<Roll> {
  const { name, credentials, labelSelector } = contender;
  const list = (): Promise<Pod[]> => api().list(pods, { namespace: 'default', labelSelector });
  const crowd = new Crowd(1, { credentials, size: CLIENTS });
  try {
    await crowd.untilConnected();
    const old = new Set((await list()).map(({ metadata }) => metadata.uid));
    const isRolled = (found: Pod[]): boolean =>
      found.length === LEAVES && found.every((pod) => !old.has(pod.metadata.uid) && isPodReady(pod));
    const begun = performance.now();
    await contender.beginRoll();
    await waitFor(`the roll of ${name}`, async () => isRolled(await list()), { timeoutMs: 300_000 });
    return { seconds: (performance.now() - begun) / 1000, reconnects: await crowd.untilConnected() };
  } finally {
    await crowd.stop();
  }
}

function summary(rolls: Roll[]): string[] {
  const median = medianOf(rolls.map(({ seconds }) => seconds));
  const reconnects = rolls.flatMap((one) => one.reconnects);
  const mean = reconnects.reduce((sum, count) => sum + count, 0) / reconnects.length;
  return [`${median.toFixed(1)} s`, mean.toFixed(2), String(Math.max(...reconnects))];
}

/** Rolls NATS leaves under a crowd of clients. Gives whether a full surge made each client reconnect just once. */
export async function benchDrain({ runs, say }: Settings): Promise<boolean> {
  const cores = new Database('bench', 'nats', { component: 'core' });
  try {
    const results = new Map((await prepareContenders(cores)).map((contender) => [contender, [] as Roll[]]));
    for (let run = 1; run <= runs; run++) {
      for (const [contender, rolls] of results) {
        rolls.push(await roll(contender));
        say(`Run ${run} of ${runs}, ${contender.name}: ${summary(rolls.slice(-1)).join(', ')}`);
      }
    }
    printTable([
      [`${LEAVES} leaves, ${CLIENTS} clients`, 'Median roll', 'Mean reconnects', 'Most reconnects'],
      ...[...results].map(([{ name }, rolls]) => [name, ...summary(rolls)]),
    ]);
    const [fullSurge = []] = results.values();
    return fullSurge.every(({ reconnects }) => reconnects.every((count) => count === 1));
  } finally {
    await kubectl(['delete', 'deployment,service,secret', '-l', `app=${PEER}`]);
    await cores.removeWithData();
  }
}
