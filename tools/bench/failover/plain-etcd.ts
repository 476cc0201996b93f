/** The same etcd in a StatefulSet, with a readiness probe and no more. */
import { serviceHost } from '../../../src/api/names.ts';
import { etcdImages } from '../../lab/images/etcd.ts';
import { kubectl } from '../../testbed/api.ts';
import { bundledClient } from '../../testbed/clients.ts';
import type { Contender } from './contender.ts';
import { downward, MEMBERS, PeerSet } from '../peer-set.ts';

export function byStatefulSet(): Contender {
  const set = new PeerSet('etcd');
  const urlOf = (pod: string, port: number): string =>
    `http://${pod}.${serviceHost('etcd-members', 'default')}:${port}`;
  const cluster = Array.from({ length: MEMBERS }, (_, index) => `etcd-${index}=${urlOf(`etcd-${index}`, 2380)}`);
  const flags = {
    name: '$(POD_NAME)',
    'data-dir': '/data/etcd',
    'listen-client-urls': 'http://0.0.0.0:2379',
    'listen-peer-urls': 'http://0.0.0.0:2380',
    'advertise-client-urls': urlOf('$(POD_NAME)', 2379),
    'initial-advertise-peer-urls': urlOf('$(POD_NAME)', 2380),
    'initial-cluster': cluster.join(),
  };
  const etcd = {
    name: 'etcd',
    image: etcdImages[0]?.name,
    command: ['etcd', ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)],
    env: [downward('POD_NAME', 'metadata.name')],
    readinessProbe: { httpGet: { path: '/health', port: 2379 }, periodSeconds: 1 },
  };
  return {
    name: 'A StatefulSet',
    engine: /^etcd/,
    async create() {
      const service = set.object('v1', 'Service', { spec: { selector: set.labels, ports: [{ port: 2379 }] } });
      await set.create({ containers: [etcd] }, [service]);
      await set.untilReady();
      return { client: bundledClient('etcd'), credentials: { host: serviceHost(set.name, 'default'), port: '2379' } };
    },
    remove: () => set.remove(),
    pods: () => set.pods(),
    // A roll needs no leader, so any member stands for it.
    untilWhole: async () => (await set.untilReady()).reduce((first) => first),
    beginRoll: () => kubectl(['rollout', 'restart', 'statefulset/etcd']),
  };
}
