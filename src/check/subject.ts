import type { Cluster, ComponentSpec } from '../api/cluster.ts';
import { clusters } from '../api/cluster.ts';
import type { MemberSetStatus } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { applicationSecretName, LABEL, memberSetName, serviceHost } from '../api/names.ts';
import { faultOf } from '../control/conditions.ts';
import { encodeFields, fieldOf } from '../control/secrets.ts';
import type { Client } from '../kube/client.ts';
import { events, pods, secrets } from '../kube/kinds.ts';
import type { KubeEvent, Pod, Ref, Secret } from '../kube/objects.ts';
import type { Credentials } from './client.ts';
import type { ClientJob } from './job.ts';
import type { Audit } from './ledger.ts';
import { audit } from './ledger.ts';
import type { Program } from './program.ts';
import { idsFrom } from './program.ts';
import { waitFor } from './waiting.ts';
import { Writer } from './writer.ts';

export interface SubjectOptions {
  engine: string;
  /** The Engine's default when omitted. */
  version?: string;
  component: string;
}

export type Job = Omit<ClientJob, 'client'>;

/** A Cluster that is being tried out, wherever it runs. */
export abstract class Subject {
  readonly ref: Required<Ref>;
  readonly setName: string;
  protected readonly engine: string;
  protected readonly version: string | undefined;
  protected readonly component: string;
  readonly #writers: Writer[] = [];

  constructor(ref: Required<Ref>, { engine, version, component }: SubjectOptions) {
    this.ref = ref;
    this.setName = memberSetName(ref.name, component);
    this.engine = engine;
    this.version = version;
    this.component = component;
  }

  protected abstract get api(): Client;
  /** What it needs in a Secret of its `configFrom`, such as a licence. */
  protected abstract documents(): Promise<Record<string, string> | undefined>;
  /** Runs its client where Services can be reached. */
  protected abstract startClient(job: Job): Promise<Program>;
  /** Of all that a pod runs beside Baton's own programs. */
  abstract enginePids(pod: Pod): Promise<number[]>;
  abstract killEngine(pod: Pod): Promise<number[]>;
  abstract observationOf(member: string): Promise<unknown>;

  async create(
    component?: ComponentSpec,
    tiers: Record<string, ComponentSpec> = {},
    rest: Partial<Cluster['spec']> = {},
  ): Promise<void> {
    const documents = await this.documents();
    const needed = documents && { configFrom: [await this.putDocuments('needed', documents)] };
    const components = component && { [this.component]: { ...needed, ...component }, ...tiers };
    const spec = { engine: this.engine, version: this.version, components, ...rest };
    await this.api.create(clusters, { apiVersion: clusters.apiVersion, kind: clusters.kind, metadata: this.ref, spec });
  }

  /** Makes or changes a Secret that goes when the data does, and gives its entry for `configFrom`. */
  async putDocuments(suffix: string, documents: Record<string, string>): Promise<{ secretRef: { name: string } }> {
    const name = `${this.ref.name}-${suffix}`;
    const metadata = { ...this.ref, name, labels: { [LABEL.cluster]: this.ref.name, [LABEL.watch]: 'true' } };
    await this.api.apply(secrets, { apiVersion: 'v1', kind: 'Secret', metadata, data: encodeFields(documents) });
    return { secretRef: { name } };
  }

  async change(spec: object): Promise<void> {
    await this.api.patch(clusters, this.ref, { spec });
  }

  changeComponent(component: object): Promise<void> {
    return this.change({ components: { [this.component]: component } });
  }

  cluster(): Promise<Cluster | undefined> {
    return this.api.get(clusters, this.ref);
  }

  async setStatus(): Promise<MemberSetStatus> {
    return (await this.api.get(memberSets, { namespace: this.ref.namespace, name: this.setName }))?.status ?? {};
  }

  pods(): Promise<Pod[]> {
    return this.api.list(pods, { namespace: this.ref.namespace, labelSelector: `${LABEL.memberSet}=${this.setName}` });
  }

  leader(): Promise<Pod> {
    return waitFor(`${this.ref.name} to have a leader`, async () => {
      const { leader } = await this.setStatus();
      return (await this.pods()).find(({ metadata }) => metadata.name === leader);
    });
  }

  async removePod(pod: Ref): Promise<void> {
    await this.api.remove(pods, pod);
  }

  /** Oldest first. */
  async events(): Promise<KubeEvent[]> {
    const uid = (await this.cluster())?.metadata.uid;
    return (await this.api.list(events, { namespace: this.ref.namespace })).filter(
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
      ({ status }) => (status?.components?.[this.component]?.leader ?? deposed) !== deposed,
    );
    await this.untilConverged();
  }

  /** The application's Secret, or only the Service's address if the Engine declares no application. */
  async credentials(): Promise<Credentials> {
    const secretOf = (service: string): Promise<Secret | undefined> =>
      this.api.get(secrets, { namespace: this.ref.namespace, name: applicationSecretName(service) });
    // Tiers share a Service and a Secret that are named after their engine.
    const secret = (await secretOf(this.setName)) ?? (await secretOf(memberSetName(this.ref.name, this.engine)));
    const port = (await this.cluster())?.status?.pinned?.components[this.component]?.port;
    const fields = Object.keys(secret?.data ?? {}).map((key) => [key, fieldOf(secret, key)] as const);
    return { host: serviceHost(this.setName, this.ref.namespace), port: String(port), ...Object.fromEntries(fields) };
  }

  async stopWriters(): Promise<void> {
    await Promise.all(this.#writers.map((writer) => writer.stop()));
  }

  /** Stops the writers, and judges all that they ever wrote. */
  async audit(): Promise<Audit> {
    await this.stopWriters();
    return this.auditSoFar();
  }

  /** Deletes the Cluster alone, as a user would. */
  async remove(): Promise<void> {
    await this.stopWriters();
    await this.api.remove(clusters, this.ref);
    const ofEveryTier = { namespace: this.ref.namespace, labelSelector: `${LABEL.cluster}=${this.ref.name}` };
    await waitFor(
      `the pods of ${this.ref.name} to go`,
      async () => (await this.api.list(pods, ofEveryTier)).length === 0,
    );
  }

  /** Writes as an application would, through the Service. */
  async startWriter(): Promise<Writer> {
    return this.follow(
      await this.startClient({ task: 'write', credentials: await this.credentials(), patienceMs: 1000 }),
    );
  }

  /** Judges the writes that have ended against what an application reads, while the writers go on. */
  async auditSoFar(): Promise<Audit> {
    const entries = this.#writers.flatMap((writer) => writer.entries);
    const reader = await this.startClient({ task: 'read', credentials: await this.credentials(), patienceMs: 5000 });
    return audit(entries, await idsFrom(reader));
  }

  protected async follow(client: Program): Promise<Writer> {
    const writer = new Writer(client);
    this.#writers.push(writer);
    await writer.untilWriting();
    return writer;
  }
}
