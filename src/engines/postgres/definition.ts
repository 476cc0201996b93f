import type { Engine } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { PATH } from '../../protocol/pod-layout.ts';
import { catalogue } from './catalogue.ts';
import { APPLICATION, PORT } from './names.ts';

export const postgresEngine: Engine = {
  apiVersion: API_VERSION,
  kind: 'Engine',
  metadata: { name: 'postgres' },
  spec: {
    defaultVersion: '15',
    versions: [
      { version: '15.20', image: 'docker.io/library/postgres:15.20-bookworm' },
      { version: '18.6', image: 'docker.io/library/postgres:18.6-bookworm' },
    ],
    components: {
      postgres: {
        driver: 'postgres',
        command: ['postgres'],
        // So that `kubectl exec POD -- psql` finds the server.
        env: [{ name: 'PGHOST', value: PATH.run }],
        port: PORT,
        user: 999,
        application: { type: 'postgresql', scheme: 'postgresql', username: APPLICATION, database: APPLICATION },
        parameters: catalogue,
      },
    },
  },
};
