/** The same Valkey under its own Sentinel, with a sentinel in each pod. Clients ask those for the primary. */
import { serviceHost } from '../../../src/api/names.ts';
import { DEFAULT_DETECTION_SECONDS } from '../../../src/api/replication.ts';
import type { Pod } from '../../../src/kube/objects.ts';
import { valkeyImages } from '../../lab/images/valkey.ts';
import { kubectl } from '../../testbed/api.ts';
import { bundledClient } from '../../testbed/clients.ts';
import { waitFor } from '../../../src/check/waiting.ts';
import type { Contender } from './contender.ts';
import { downward, MEMBERS, PeerSet } from '../peer-set.ts';

const SENTINEL_PORT = 26_379;

/** A server that has ended returns only as a replica. As the primary it could pass on a past without the last writes. */
const SERVER = `
  valkey-server --dir /data --appendonly yes --protected-mode no
  while true; do
    primary=$(valkey-cli -p ${SENTINEL_PORT} sentinel get-master-addr-by-name main | head -n 1)
    [ "$primary" = "$POD_IP" ] || valkey-server --dir /data --appendonly yes --protected-mode no --replicaof "$primary" 6379
    sleep 0.5
  done`;
const SENTINEL = `echo 'port ${SENTINEL_PORT}' > /data/sentinel.conf; exec valkey-server /data/sentinel.conf --sentinel`;

const cli = ({ metadata }: Pod, port: number, ...words: (string | number)[]): Promise<string> =>
  kubectl(['exec', metadata.name, '-c', 'sentinel', '--', 'valkey-cli', '-p', String(port), ...words.map(String)]);

async function wholeLeader(pods: Pod[]): Promise<Pod | undefined> {
  const views = await Promise.all(pods.map((pod) => cli(pod, SENTINEL_PORT, 'info', 'sentinel')));
  const agreed = ({ status }: Pod): string => `status=ok,address=${status?.podIP}:6379,slaves=2,sentinels=${MEMBERS}`;
  const leader = pods.find((pod) => views.every((view) => view.includes(agreed(pod))));
  if (!leader) return undefined;
  const replication = await cli(leader, 6379, 'info', 'replication').catch(String);
  // A sentinel chooses only a replica that it has itself seen to be up, and starts no failover within the last.
  const known = await Promise.all(pods.map((pod) => cli(pod, SENTINEL_PORT, 'sentinel', 'replicas', 'main')));
  const isKnown = known.every((text) => text.match(/^flags\nslave$/gm)?.length === 2 && !/link-status\nerr/.test(text));
  return replication.match(/state=online/g)?.length === 2 && isKnown ? leader : undefined;
}

export function bySentinel(): Contender {
  const set = new PeerSet('sentinel');
  const untilWhole = (): Promise<Pod> =>
    waitFor('Sentinel to be whole', async () => wholeLeader(await set.untilReady()));
  const container = (name: string, script: string, port: number): object => ({
    name,
    image: valkeyImages.at(-1)?.name,
    command: ['sh', '-c', script],
    env: [downward('POD_IP', 'status.podIP')],
    readinessProbe: { tcpSocket: { port }, periodSeconds: 2 },
  });
  return {
    name: 'Sentinel',
    engine: /^valkey-server \*:6379/,
    async create() {
      const containers = [container('valkey', SERVER, 6379), container('sentinel', SENTINEL, SENTINEL_PORT)];
      const service = { selector: set.labels, ports: [{ port: SENTINEL_PORT }], publishNotReadyAddresses: true };
      await set.create({ containers, terminationGracePeriodSeconds: 1 }, [
        set.object('v1', 'Service', { spec: service }),
      ]);
      const pods = await set.untilReady();
      const primary = pods[0]?.status?.podIP ?? '';
      for (const pod of pods.slice(1)) await cli(pod, 6379, 'replicaof', primary, 6379);
      // The second only lets one trial follow another soon.
      const timings = ['down-after-milliseconds', DEFAULT_DETECTION_SECONDS * 1000, 'failover-timeout', 5000];
      for (const pod of pods) {
        await cli(pod, SENTINEL_PORT, 'sentinel', 'monitor', 'main', primary, 6379, 2);
        await cli(pod, SENTINEL_PORT, 'sentinel', 'set', 'main', ...timings);
      }
      await untilWhole();
      const credentials = { host: serviceHost(set.name, 'default'), port: String(SENTINEL_PORT) };
      return { client: bundledClient('valkey-sentinel'), credentials };
    },
    remove: () => set.remove(),
    pods: () => set.pods(),
    untilWhole,
    beginSwitchover: (leader) => cli(leader, SENTINEL_PORT, 'sentinel', 'failover', 'main'),
  };
}
