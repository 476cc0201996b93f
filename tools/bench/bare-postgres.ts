/** Three members of the same PostgreSQL with nothing to look after them, and the replication that Baton sets up. */
import { serviceHost } from '../../src/api/names.ts';
import { issueCertificate } from '../../src/operator/certificates.ts';
import { postgres15Image } from '../lab/images/postgres.ts';
import type { Credentials } from '../../src/check/client.ts';
import { kubectl } from '../testbed/api.ts';
import { PeerSet } from './peer-set.ts';

const NAME = 'bare';
const PRIMARY = `${NAME}-0.${serviceHost(`${NAME}-members`, 'default')}`;

/** Checksums, TLS between the members, and a commit that waits for either follower. */
const SCRIPT = `
  export PGDATA=/data/postgres
  if [ "$HOSTNAME" = ${NAME}-0 ]; then
    initdb --data-checksums
    (umask 077; echo "$TLS_KEY" > $PGDATA/server.key; echo "$TLS_CERTIFICATE" > $PGDATA/server.crt)
    printf '%s\\n' 'hostssl replication all all trust' 'host all all all scram-sha-256' >> $PGDATA/pg_hba.conf
    printf '%s\\n' "listen_addresses = '*'" 'ssl = on' 'wal_keep_size = 512MB' "synchronous_standby_names = 'ANY 1 (*)'" >> $PGDATA/postgresql.conf
  else
    until pg_basebackup --host ${PRIMARY} --pgdata $PGDATA --checkpoint fast --write-recovery-conf; do sleep 1; done
  fi
  exec postgres`;

export class BarePostgres {
  readonly #set = new PeerSet(NAME);

  async create(): Promise<void> {
    const { key, certificate } = await issueCertificate({
      name: NAME,
      from: Date.now(),
      until: Date.now() + 86_400_000,
    });
    const env = [
      { name: 'TLS_KEY', value: key },
      { name: 'TLS_CERTIFICATE', value: certificate },
    ];
    const readinessProbe = { tcpSocket: { port: 5432 }, periodSeconds: 5 };
    const containers = [
      { name: 'postgres', image: postgres15Image.name, command: ['bash', '-ec', SCRIPT], env, readinessProbe },
    ];
    const selector = { 'statefulset.kubernetes.io/pod-name': `${NAME}-0` };
    const service = this.#set.object('v1', 'Service', { spec: { selector, ports: [{ port: 5432 }] } });
    await this.#set.create(
      { containers, securityContext: { runAsUser: 999, fsGroup: 999 }, terminationGracePeriodSeconds: 1 },
      [service],
    );
    await this.#set.untilReady();
  }

  /** Makes the same user and database. */
  async admit(login: Credentials): Promise<Credentials> {
    const { username, password, database } = login;
    const statements = `create role ${username} login password '${password}'; create database ${database} owner ${username};`;
    await kubectl(['exec', '--stdin', `${NAME}-0`, '--', 'psql', '-v', 'ON_ERROR_STOP=1'], statements);
    return { ...login, host: serviceHost(NAME, 'default') };
  }

  remove(): Promise<void> {
    return this.#set.remove();
  }
}
