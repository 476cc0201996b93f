import type { Engine, Parameter } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { KEYRING_FILE, PATH, withPasswordIn } from '../../protocol/pod-layout.ts';
import { allAtStartup, integer, oneOf } from '../parameters.ts';
import { ADMIN_URL, APPLICATION, CLIENT_PORT } from './names.ts';

const MIB = 2 ** 20;

/** Each is a flag of etcd's. Left out is whatever names a file or an address, or bears on membership or authentication. */
const catalogue: Record<string, Parameter> = allAtStartup({
  'quota-backend-bytes': integer(16 * MIB, 8192 * MIB),
  'auto-compaction-retention': { type: 'string', pattern: '0|[1-9][0-9]{0,3}[mh]', example: '30m' },
  'snapshot-count': integer(100, 1_000_000),
  // etcd does not start unless an election takes five heartbeats. Within these ranges it always does.
  'heartbeat-interval': integer(10, 200),
  'election-timeout': integer(1000, 50_000),
  'max-request-bytes': integer(MIB, 10 * MIB),
  'max-txn-ops': integer(128, 65_536),
  'log-level': oneOf('info', 'warn', 'error'),
});

export const etcdEngine: Engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'etcd' },
  spec: {
    defaultVersion: '3.4',
    versions: [{ version: '3.4.23', image: 'quay.io/coreos/etcd:v3.4.23' }],
    components: {
      etcd: {
        driver: 'etcd',
        command: ['/usr/local/bin/etcd'],
        // So that `kubectl exec POD -- etcdctl` finds the server, as an administrator.
        env: [
          { name: 'ETCDCTL_ENDPOINTS', value: ADMIN_URL },
          { name: 'ETCDCTL_CACERT', value: `${PATH.keyring}/${KEYRING_FILE.authority}` },
          { name: 'ETCDCTL_CERT', value: `${PATH.keyring}/${KEYRING_FILE.certificate}` },
          { name: 'ETCDCTL_KEY', value: `${PATH.keyring}/${KEYRING_FILE.key}` },
        ],
        port: CLIENT_PORT,
        user: 1000,
        application: { type: 'etcd', scheme: 'http', username: APPLICATION },
        client: [...withPasswordIn('ETCDCTL_PASSWORD'), `ETCDCTL_USER=${APPLICATION}`, '/usr/local/bin/etcdctl'],
        parameters: catalogue,
      },
    },
  },
};
