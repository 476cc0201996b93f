/** StatefulSets as people run them without Baton, and Clusters that are reached through their Services. */
import { onTestFinished } from 'vitest';
import { waitFor } from '../../../src/check/waiting.ts';
import { baton, kubectl } from '../../../tools/testbed/api.ts';
import { Database } from '../../../tools/testbed/database.ts';

export const PASSWORD = "it's: $(not) \\ plain";

export const apply = (...items) =>
  kubectl(['apply', '-f', '-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));

export const get = async (reference) => JSON.parse(await kubectl(['get', ...reference.split(' '), '-o', 'json']));

export const secretOf = (name, suffix, stringData) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: `${name}-${suffix}`, labels: { old: name, 'baton.dev/watch': 'true' } },
  stringData,
});

const serviceOf = (old, name, port, selector, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, labels: { old } },
  spec: { selector, ports: [{ name: 'main', port, targetPort: 'main' }], ...more },
});

/** Pod 0 leads, and the Service NAME-rw selects it. NAME-all selects every pod. */
export async function runOld(
  name,
  { replicas, port, user, container, mountPath = '/var/lib/old', policy = 'OrderedReady' },
) {
  const labels = { old: name };
  const env = [
    { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: `${name}-login`, key: 'password' } } },
  ];
  const main = {
    name: 'main',
    env,
    ports: [{ name: 'main', containerPort: port }],
    volumeMounts: [{ name: 'store', mountPath }],
  };
  const statefulSet = {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name, labels },
    spec: {
      replicas,
      serviceName: `${name}-pods`,
      podManagementPolicy: policy,
      selector: { matchLabels: labels },
      persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' },
      template: {
        metadata: { labels },
        spec: {
          securityContext: { runAsUser: user, fsGroup: user },
          containers: [{ ...main, readinessProbe: { tcpSocket: { port }, periodSeconds: 1 }, ...container }],
        },
      },
      volumeClaimTemplates: [
        {
          metadata: { name: 'store' },
          spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
        },
      ],
    },
  };
  onTestFinished(() => kubectl(['delete', 'sts,pod,svc,pdb,secret,pvc', '-l', `old=${name}`, '--wait=false']));
  await apply(
    secretOf(name, 'login', { password: PASSWORD }),
    serviceOf(name, `${name}-pods`, port, labels, { clusterIP: 'None', publishNotReadyAddresses: true }),
    serviceOf(name, `${name}-all`, port, labels),
    serviceOf(name, `${name}-rw`, port, { 'statefulset.kubernetes.io/pod-name': `${name}-0` }),
    statefulSet,
  );
  await waitFor(`${name} to be ready`, async () => (await get(`sts/${name}`)).status.readyReplicas === replicas, {
    everyMs: 500,
  });
}

export const oldSql = (pod, statement, database = 'postgres') =>
  kubectl([
    'exec',
    pod,
    '--',
    'psql',
    '-h',
    '/tmp',
    '-U',
    'postgres',
    '-d',
    database,
    '-XAtq',
    '-v',
    'ON_ERROR_STOP=1',
    '-c',
    statement,
  ]);

/** It has no checksums, and a user shop with an md5 password. With `smart` it stops as on SIGTERM, and waits for its clients. */
export async function runOldPostgres(
  name,
  { replicas = 3, user = 1001, version = '15.20', folder = '/pg/data', smart = false } = {},
) {
  const script = `
    export PGDATA=/var/lib/old${folder} PGPASSWORD="$PASSWORD" LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=/tmp/users NSS_WRAPPER_GROUP=/tmp/groups
    echo "postgres:x:${user}:0::/tmp:/bin/sh" > /tmp/users; echo "root:x:0:" > /tmp/groups
    if [ ! -f "$PGDATA/PG_VERSION" ] && [ "$POD" = ${name}-0 ]; then
      printf %s "$PASSWORD" > /tmp/word
      initdb -U postgres --pwfile=/tmp/word --locale=C.UTF-8 --auth-local=trust --no-sync
      printf 'host all,replication all all md5\\n' >> "$PGDATA/pg_hba.conf"
    elif [ ! -f "$PGDATA/PG_VERSION" ]; then
      until pg_basebackup -D "$PGDATA" -R -c fast -d "host=${name}-0.${name}-pods user=postgres application_name=$POD"; do sleep 1; done
    fi
    chmod 700 "$PGDATA"
    start="postgres -h * -k /tmp -c cluster_name=$POD -c work_mem=8MB -c timezone=Europe/Berlin"; set -f
    ${smart ? "$start & trap 'kill -TERM $!' INT TERM; wait; wait" : 'exec $start'}`;
  const container = { image: `docker.io/library/postgres:${version}-bookworm`, command: ['sh', '-c', script] };
  await runOld(name, { replicas, port: 5432, user, container });
  await oldSql(`${name}-0`, "set password_encryption = md5; create role shop login password 'counter'");
  await oldSql(`${name}-0`, 'create database shop owner shop');
}

export const SHOP = { port: '5432', username: 'shop', password: 'counter', database: 'shop' };

/** Its writers and its audit go where `login` says, until that is unset. */
export class Successor extends Database {
  login;

  constructor(name, engine, login, options = {}) {
    super(name, engine, options);
    this.login = login;
    onTestFinished(() => this.removeWithData(), 120_000);
  }

  override async credentials() {
    return this.login ?? super.credentials();
  }

  adopt(from, component = {}, rest = {}) {
    return this.create({ storage: { size: '1Gi' }, ...component }, {}, { bootstrap: { adopt: from }, ...rest });
  }

  /** What `baton adopt --dry-run` finds, whether or not that is a refusal. */
  async dryRun() {
    await baton(['adopt', this.ref.name, '--dry-run']).catch((error) => {
      if (!error.message.includes('until the obstacles are gone')) throw error;
    });
    return (await this.setStatus()).adoption;
  }

  consent() {
    return baton(['adopt', this.ref.name, '--yes', '--no-wait']);
  }

  async untilAdopted() {
    const explain = async () => JSON.stringify((await this.setStatus()).adoption?.message);
    await waitFor('the adoption to end', async () => (await this.setStatus()).adoption?.phase === 'Done', {
      explain,
      timeoutMs: 180_000,
    });
    await this.untilConverged();
  }

  async claims() {
    return (await this.pods()).map(
      ({ spec }) => spec.volumes.find(({ name }) => name === 'data').persistentVolumeClaim.claimName,
    );
  }
}
