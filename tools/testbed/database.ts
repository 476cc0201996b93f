import type { Cluster, ComponentSpec } from '../../src/api/cluster.ts';
import { clusters } from '../../src/api/cluster.ts';
import type { MemberSetStatus } from '../../src/api/member-set.ts';
import { memberSets } from '../../src/api/member-set.ts';
import { applicationSecretName, LABEL, memberSetName } from '../../src/api/names.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { fieldOf } from '../../src/control/secrets.ts';
import { events, pods, secrets } from '../../src/kube/kinds.ts';
import type { KubeEvent, Pod, Ref } from '../../src/kube/objects.ts';
import type { Audit } from '../ledger/ledger.ts';
import { audit } from '../ledger/ledger.ts';
import { api, kubectl } from './api.ts';
import { waitFor } from './waiting.ts';
import { Writer } from './writer.ts';

const NAMESPACE = 'default';

/** A PostgreSQL Cluster in the lab, as the demo, the tests and the benchmarks handle it. */
export class Database {
  readonly ref: Ref;
  readonly setName: string;
  readonly #writers: Writer[] = [];

  constructor(name: string) {
    this.ref = { name, namespace: NAMESPACE };
    this.setName = memberSetName(name, 'postgres');
  }

  async create(component?: ComponentSpec): Promise<void> {
    const spec = { engine: 'postgres', ...(component && { components: { postgres: component } }) };
    await api().create(clusters, { apiVersion: clusters.apiVersion, kind: clusters.kind, metadata: this.ref, spec });
  }

  async change(spec: object): Promise<void> {
    await api().patch(clusters, this.ref, { spec });
  }

  changeComponent(postgres: object): Promise<void> {
    return this.change({ components: { postgres } });
  }

  cluster(): Promise<Cluster | undefined> {
    return api().get(clusters, this.ref);
  }

  async setStatus(): Promise<MemberSetStatus> {
    return (await api().get(memberSets, { namespace: NAMESPACE, name: this.setName }))?.status ?? {};
  }

  pods(): Promise<Pod[]> {
    return api().list(pods, { namespace: NAMESPACE, labelSelector: `${LABEL.cluster}=${this.ref.name}` });
  }

  leader(): Promise<Pod> {
    return waitFor(`${this.ref.name} to have a leader`, async () => {
      const { leader } = await this.setStatus();
      return (await this.pods()).find(({ metadata }) => metadata.name === leader);
    });
  }

  /** Oldest first. */
  async events(): Promise<KubeEvent[]> {
    const uid = (await this.cluster())?.metadata.uid;
    return (await api().list(events, { namespace: NAMESPACE })).filter(
      ({ involvedObject }) => involvedObject.uid === uid,
    );
  }

  /** Waits for a status that speaks of the latest spec and passes the test. */
  until(what: string, holds: (cluster: Cluster) => unknown): Promise<Cluster> {
    const check = async (): Promise<Cluster | undefined> => {
      const cluster = await this.cluster();
      return cluster?.status?.observedGeneration === cluster?.metadata.generation && cluster && holds(cluster)
        ? cluster
        : undefined;
    };
    const explain = async (): Promise<string> => JSON.stringify((await this.cluster())?.status?.conditions);
    return waitFor(`${this.ref.name} ${what}`, check, { explain });
  }

  untilConverged(): Promise<Cluster> {
    return this.until('to converge', (cluster) => cluster.status?.phase === 'Running' && !faultOf(cluster, 'UpToDate'));
  }

  /** Converged, with the old leader back as a follower. */
  async untilLedByAnother(deposed: string): Promise<void> {
    await this.until(
      'to have a new leader',
      ({ status }) => (status?.components?.postgres?.leader ?? deposed) !== deposed,
    );
    await this.untilConverged();
  }

  /** As the superuser, in the application's database. */
  sql(member: string, statement: string): Promise<string> {
    return kubectl(['exec', member, '--', 'psql', '-d', 'app', '-XAtq', '-v', 'ON_ERROR_STOP=1', '-c', statement]);
  }

  async credentials(): Promise<Record<'host' | 'port' | 'username' | 'password' | 'database', string>> {
    const secret = await api().get(secrets, { namespace: NAMESPACE, name: applicationSecretName(this.setName) });
    const field = (key: string): string => fieldOf(secret, key) ?? '';
    const [host, port, username] = [field('host'), field('port'), field('username')];
    return { host, port, username, password: field('password'), database: field('database') };
  }

  /** Writes as an application would, through the Service. Given a pod, it holds a connection to that pod instead. */
  async startWriter(node: number, pod?: Pod): Promise<Writer> {
    if (this.#writers.length === 0) {
      const leader = await this.leader();
      await this.sql(leader.metadata.name, 'set role app; create table if not exists ledger (id text primary key)');
    }
    const { host, port, username: user, password, database } = await this.credentials();
    const connection = { host: pod?.status?.podIP ?? host, port: Number(port), user, password, database };
    const writer = new Writer(node, {
      name: crypto.randomUUID().slice(0, 8),
      connection,
      patienceMs: pod ? 10_000 : 1000,
    });
    this.#writers.push(writer);
    await writer.untilWriting();
    return writer;
  }

  async stopWriters(): Promise<void> {
    await Promise.all(this.#writers.map((writer) => writer.stop()));
  }

  /** Stops the writers, and judges all that they ever wrote against what the leader holds. */
  async audit(): Promise<Audit> {
    await this.stopWriters();
    const stored = await this.sql((await this.leader()).metadata.name, 'select id from ledger');
    return audit(
      this.#writers.flatMap(({ entries }) => entries),
      new Set(stored.split('\n')),
    );
  }

  /** Deletes the Cluster alone, as a user would. */
  async remove(): Promise<void> {
    await this.stopWriters();
    await api().remove(clusters, this.ref);
    await waitFor(`the pods of ${this.ref.name} to go`, async () => (await this.pods()).length === 0);
  }

  async removeWithData(): Promise<void> {
    await this.remove();
    await kubectl(['delete', 'pvc,secret', '-l', `${LABEL.cluster}=${this.ref.name}`]);
  }
}
