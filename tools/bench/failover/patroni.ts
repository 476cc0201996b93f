/** Patroni with its state in the Service's Endpoints, as its docs recommend, and a required synchronous copy. */
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { serviceHost } from '../../../src/api/names.ts';
import { parseJson } from '../../../src/base/json.ts';
import type { Pod } from '../../../src/kube/objects.ts';
import { patroniImage } from '../../lab/images/patroni.ts';
import { kubectl } from '../../testbed/api.ts';
import { bundledClient } from '../../testbed/clients.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import type { Contender } from './contender.ts';
import { downward, MEMBERS, PeerSet } from '../peer-set.ts';

const PORT = { postgres: 5432, api: 8008 };
const PASSWORD = 'bench';

/** It wants the length of a request, which kubectl's own do not state. */
const POST_SWITCHOVER = `import sys, urllib.request; urllib.request.urlopen('http://127.0.0.1:${PORT.api}/switchover', sys.argv[1].encode())`;

/** The shortest that Patroni accepts, and a failover in place of a restart. */
export const BEST_TIMINGS = { ttl: 20, loop_wait: 1, retry_timeout: 3, master_start_timeout: 0 };

const view = z.object({
  members: z.array(z.object({ name: z.string(), role: z.string(), state: z.string(), lag: z.unknown().optional() })),
});

function configOf({ name, labels }: PeerSet, timings: object): string {
  const login = (username: string): object => ({ username, password: PASSWORD });
  const ports = [{ name: 'postgresql', port: PORT.postgres }];
  return JSON.stringify({
    scope: name,
    name: '$(POD_NAME)',
    kubernetes: { namespace: 'default', labels, scope_label: 'peer', use_endpoints: true, pod_ip: '$(POD_IP)', ports },
    restapi: { listen: `0.0.0.0:${PORT.api}`, connect_address: `$(POD_IP):${PORT.api}` },
    bootstrap: {
      dcs: { ...timings, synchronous_mode: true, synchronous_mode_strict: true, postgresql: { use_pg_rewind: true } },
      initdb: ['data-checksums'],
    },
    postgresql: {
      listen: `0.0.0.0:${PORT.postgres}`,
      connect_address: `$(POD_IP):${PORT.postgres}`,
      data_dir: '/data/postgres',
      pgpass: '/data/pgpass',
      authentication: { superuser: login('postgres'), replication: login('replicator') },
      parameters: { wal_keep_size: '512MB' },
      pg_hba: ['local all all trust', 'host all all all scram-sha-256', 'host replication all all scram-sha-256'],
    },
  });
}

function createPatroni(set: PeerSet, timings: object): Promise<void> {
  const { name } = set;
  const env = [
    downward('POD_NAME', 'metadata.name'),
    downward('POD_IP', 'status.podIP'),
    { name: 'PATRONI_CONFIGURATION', value: configOf(set, timings) },
  ];
  const readinessProbe = { httpGet: { path: '/readiness', port: PORT.api }, periodSeconds: 2 };
  const rules = [
    { apiGroups: [''], resources: ['endpoints', 'pods'], verbs: ['get', 'list', 'watch', 'create', 'patch'] },
  ];
  const rbac = 'rbac.authorization.k8s.io';
  const binding = { roleRef: { apiGroup: rbac, kind: 'Role', name }, subjects: [{ kind: 'ServiceAccount', name }] };
  return set.create(
    {
      serviceAccountName: name,
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: 'OnRootMismatch' },
      containers: [{ name: 'patroni', image: patroniImage.name, command: ['patroni'], env, readinessProbe }],
    },
    [
      set.object('v1', 'ServiceAccount', {}),
      set.object(`${rbac}/v1`, 'Role', { rules }),
      set.object(`${rbac}/v1`, 'RoleBinding', binding),
      set.object('v1', 'Service', { spec: { ports: [{ name: 'postgresql', port: PORT.postgres }] } }),
      // Kubernetes would remove the Endpoints that hold its settings, were there no Service of that name.
      set.object('v1', 'Service', { spec: { clusterIP: 'None' } }, `${name}-config`),
    ],
  );
}

const apiOf = ({ metadata }: Pod, path: string): string =>
  `/api/v1/namespaces/default/pods/${metadata.name}:${PORT.api}/proxy/${path}`;

async function wholeLeader(set: PeerSet): Promise<Pod | undefined> {
  // Asking costs Patroni and this machine some time, which a trial must not be charged.
  await sleep(500);
  const pods = await set.untilReady();
  const leader = pods.find(({ metadata }) => metadata.labels?.role === 'master');
  const { members = [] } =
    (leader && parseJson(view, await kubectl(['get', '--raw', apiOf(leader, 'cluster')]).catch(String))) ?? {};
  const fit = members.filter(({ state, lag = 0 }) => state === 'running' && typeof lag === 'number' && lag < 2 ** 20);
  const leads = fit.some(({ name, role }) => role === 'leader' && name === leader?.metadata.name);
  return fit.length === MEMBERS && leads && fit.some(({ role }) => role === 'sync_standby') ? leader : undefined;
}

export function byPatroni(name: string, timings: object): Contender {
  const set = new PeerSet('patroni');
  const untilWhole = (): Promise<Pod> => waitFor(`${name} to be whole`, () => wholeLeader(set), { timeoutMs: 300_000 });
  return {
    name,
    engine: /postgres -D/,
    async create() {
      await createPatroni(set, timings);
      await untilWhole();
      const login = { username: 'postgres', password: PASSWORD, database: 'postgres' };
      const credentials = { host: serviceHost(set.name, 'default'), port: String(PORT.postgres), ...login };
      return { client: bundledClient('postgres'), credentials };
    },
    remove: () => set.remove(),
    pods: () => set.pods(),
    untilWhole,
    beginSwitchover: ({ metadata: { name: leader } }) =>
      kubectl(['exec', leader, '--', 'python3', '-c', POST_SWITCHOVER, JSON.stringify({ leader })]),
  };
}
