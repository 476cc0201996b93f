import type { Engine, Parameter } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { allAtStartup, flag, integer } from '../parameters.ts';
import { ALLOW_LOSSY_MOVES, CLIENT_PORT, USER } from './names.ts';

const KIB = 2 ** 10;
const MIB = 2 ** 20;

const duration: Parameter = { type: 'string', pattern: '[1-9][0-9]{0,2}[sm]', example: '10s' };

/** Each is a setting of nats-server's. Left out is whatever names a file or an address, or bears on accounts. */
const reloadable: Record<string, Parameter> = {
  ping_interval: duration,
  ping_max: integer(1, 100),
  write_deadline: duration,
  max_control_line: integer(KIB, 64 * KIB),
  debug: flag,
};

const fixed: Record<string, Parameter> = {
  // A reload would leave the old limit on the link to a core.
  max_payload: integer(64 * KIB, 8 * MIB),
  max_pending: integer(8 * MIB, 1024 * MIB),
  max_subscriptions: integer(0, 100_000_000),
};

const server = { command: ['/nats-server'], port: CLIENT_PORT, user: 1000 };

export const natsEngine: Engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'nats' },
  spec: {
    defaultVersion: '2.9',
    versions: [{ version: '2.9.10', image: 'docker.io/library/nats:2.9.10' }],
    components: {
      core: {
        driver: 'nats',
        ...server,
        application: { type: 'nats', scheme: 'nats', username: USER.application },
        parameters: {
          ...allAtStartup({
            ...reloadable,
            ...fixed,
            max_memory_store: integer(0, 2 ** 40),
            max_file_store: integer(MIB, 2 ** 50),
          }),
          [ALLOW_LOSSY_MOVES]: flag,
        },
      },
      leaf: {
        driver: 'nats-leaf',
        dependsOn: 'core',
        ...server,
        // A core that was full would turn its own agent away.
        parameters: { ...reloadable, ...allAtStartup(fixed), max_connections: integer(16, 1_000_000) },
      },
    },
  },
};
