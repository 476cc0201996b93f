import type { Engine } from '../../api/engine.ts';
import { API_VERSION } from '../../api/schema.ts';
import { PATH, withPasswordIn } from '../../protocol/pod-layout.ts';
import { catalogue } from './catalogue.ts';
import { APPLICATION, PORT } from './names.ts';

/** Of those that come with PostgreSQL. Left out is whatever reads files, opens connections or shows raw pages. */
const EXTENSIONS = [
  ['btree_gin', 'btree_gist', 'citext', 'cube', 'fuzzystrmatch', 'hstore', 'intarray', 'isn', 'ltree'],
  ['pg_stat_statements', 'pg_trgm', 'pgcrypto', 'tablefunc', 'unaccent', 'uuid-ossp'],
].flat();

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
        client: [
          ...withPasswordIn('PGPASSWORD'),
          // As variables, so that the user's own arguments override them. The home directory is read-only.
          'PGHOST=127.0.0.1',
          `PGUSER=${APPLICATION}`,
          `PGDATABASE=${APPLICATION}`,
          'PSQL_HISTORY=/dev/null',
          'psql',
        ],
        parameters: catalogue,
        extensions: EXTENSIONS,
        grantableRoles: ['pg_monitor', 'pg_read_all_data'],
      },
    },
  },
};
