import { pathToFileURL } from 'node:url';
import type { Cluster, ComponentSpec } from '../../src/api/cluster.ts';
import { clusters } from '../../src/api/cluster.ts';
import type { MemberSetStatus } from '../../src/api/member-set.ts';
import { memberSets } from '../../src/api/member-set.ts';
import { applicationSecretName, LABEL, memberSetName, serviceHost } from '../../src/api/names.ts';
import { faultOf } from '../../src/control/conditions.ts';
import { encodeFields, fieldOf } from '../../src/control/secrets.ts';
import { events, pods, secrets } from '../../src/kube/kinds.ts';
import type { KubeEvent, Pod, Ref, Secret } from '../../src/kube/objects.ts';
import type { Credentials, LedgerClient } from '../ledger/client.ts';
import type { Audit } from '../ledger/ledger.ts';
import { audit } from '../ledger/ledger.ts';
import { api, kubectl, nodeOf } from './api.ts';
import { bundledClient, readStoredIds } from './clients.ts';
import { waitFor } from './waiting.ts';
import { Writer } from './writer.ts';

const NAMESPACE = 'default';

export interface DatabaseOptions {
  /** The Engine's default when omitted. */
  version?: string;
  /** The component to handle. The one named after the engine when omitted. */
  component?: string;
  /** The path of a client module. The engine's in tools/ledger/clients when omitted. */
  client?: string;
}

/** A Cluster in the lab, as the demo, the tests and the benchmarks handle it. */
export class Database {
  readonly ref: Ref;
  readonly setName: string;
  readonly #engine: string;
  readonly #version: string | undefined;
  readonly #component: string;
  readonly #client: string;
  readonly #writers: Writer[] = [];

  constructor(name: string, engine = 'postgres', { version, component = engine, client }: DatabaseOptions = {}) {
    this.ref = { name, namespace: NAMESPACE };
    this.setName = memberSetName(name, component);
    this.#engine = engine;
    this.#version = version;
    this.#component = component;
    this.#client = client ?? bundledClient(engine);
  }

  /** Another component of the same Cluster. */
  tier(component: string): Database {
    return new Database(this.ref.name, this.#engine, { version: this.#version, component, client: this.#client });
  }

  async create(component?: ComponentSpec, tiers: Record<string, ComponentSpec> = {}): Promise<void> {
    const { documents } = (await import(pathToFileURL(this.#client).href)) as LedgerClient;
    const needed = documents && { configFrom: [await this.putDocuments('needed', documents)] };
    const components = component && { [this.#component]: { ...needed, ...component }, ...tiers };
    const spec = { engine: this.#engine, version: this.#version, components };
    await api().create(clusters, { apiVersion: clusters.apiVersion, kind: clusters.kind, metadata: this.ref, spec });
  }

  /** Makes or changes a Secret that goes when the data does, and gives its entry for `configFrom`. */
  async putDocuments(suffix: string, documents: Record<string, string>): Promise<{ secretRef: { name: string } }> {
    const name = `${this.ref.name}-${suffix}`;
    const labels = { [LABEL.cluster]: this.ref.name, [LABEL.watch]: 'true' };
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name, labels }, data: encodeFields(documents) };
    await kubectl(['apply', '--server-side', '--filename', '-'], JSON.stringify(secret));
    return { secretRef: { name } };
  }

  async change(spec: object): Promise<void> {
    await api().patch(clusters, this.ref, { spec });
  }

  changeComponent(component: object): Promise<void> {
    return this.change({ components: { [this.#component]: component } });
  }

  cluster(): Promise<Cluster | undefined> {
    return api().get(clusters, this.ref);
  }

  async setStatus(): Promise<MemberSetStatus> {
    return (await api().get(memberSets, { namespace: NAMESPACE, name: this.setName }))?.status ?? {};
  }

  pods(): Promise<Pod[]> {
    return api().list(pods, { namespace: NAMESPACE, labelSelector: `${LABEL.memberSet}=${this.setName}` });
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
      ({ status }) => (status?.components?.[this.#component]?.leader ?? deposed) !== deposed,
    );
    await this.untilConverged();
  }

  /** For PostgreSQL: as the superuser, in the application's database. */
  sql(member: string, statement: string): Promise<string> {
    return kubectl(['exec', member, '--', 'psql', '-d', 'app', '-XAtq', '-v', 'ON_ERROR_STOP=1', '-c', statement]);
  }

  /** The application's Secret, or only the Service's address if the Engine declares no application. */
  async credentials(): Promise<Credentials> {
    const secretOf = (service: string): Promise<Secret | undefined> =>
      api().get(secrets, { namespace: NAMESPACE, name: applicationSecretName(service) });
    // Tiers share a Service and a Secret that are named after their engine.
    const secret = (await secretOf(this.setName)) ?? (await secretOf(memberSetName(this.ref.name, this.#engine)));
    const port = (await this.cluster())?.status?.pinned?.components[this.#component]?.port;
    const fields = Object.keys(secret?.data ?? {}).map((key) => [key, fieldOf(secret, key)] as const);
    return { host: serviceHost(this.setName, NAMESPACE), port: String(port), ...Object.fromEntries(fields) };
  }

  /** Writes as an application would, through the Service. Given a pod, it holds a connection to that pod instead. */
  async startWriter(node: number, pod?: Pod): Promise<Writer> {
    const credentials = await this.credentials();
    const writer = new Writer(node, {
      client: this.#client,
      credentials: { ...credentials, host: pod?.status?.podIP ?? credentials.host },
      patienceMs: pod ? 10_000 : 1000,
    });
    this.#writers.push(writer);
    await writer.untilWriting();
    return writer;
  }

  async stopWriters(): Promise<void> {
    await Promise.all(this.#writers.map((writer) => writer.stop()));
  }

  /** Stops the writers, and judges all that they ever wrote. */
  async audit(): Promise<Audit> {
    await this.stopWriters();
    return this.auditSoFar();
  }

  /** Judges the writes that have ended against what an application reads, while the writers go on. */
  async auditSoFar(): Promise<Audit> {
    const entries = this.#writers.flatMap((writer) => writer.entries);
    const job = { client: this.#client, credentials: await this.credentials() };
    return audit(entries, await readStoredIds(await this.#servingNode(), job));
  }

  /** Deletes the Cluster alone, as a user would. */
  async remove(): Promise<void> {
    await this.stopWriters();
    await api().remove(clusters, this.ref);
    const ofEveryTier = { namespace: NAMESPACE, labelSelector: `${LABEL.cluster}=${this.ref.name}` };
    await waitFor(`the pods of ${this.ref.name} to go`, async () => (await api().list(pods, ofEveryTier)).length === 0);
  }

  async removeWithData(): Promise<void> {
    await this.remove();
    await kubectl(['delete', 'pvc,secret', '-l', `${LABEL.cluster}=${this.ref.name}`]);
  }

  /** A node that no fault has taken away: the leader's, or else a ready member's. */
  async #servingNode(): Promise<number> {
    const pod = await waitFor(`${this.ref.name} to serve`, async () => {
      const { leader, members } = await this.setStatus();
      const name = leader ?? members?.find(({ ready }) => ready)?.name;
      return (await this.pods()).find(({ metadata }) => metadata.name === name);
    });
    return nodeOf(pod);
  }
}
