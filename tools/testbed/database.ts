import { pathToFileURL } from 'node:url';
import { LABEL } from '../../src/api/names.ts';
import type { LedgerClient } from '../../src/check/client.ts';
import type { Program } from '../../src/check/program.ts';
import type { Job } from '../../src/check/subject.ts';
import { Subject } from '../../src/check/subject.ts';
import { waitFor } from '../../src/check/waiting.ts';
import type { Writer } from '../../src/check/writer.ts';
import type { Client } from '../../src/kube/client.ts';
import type { Pod } from '../../src/kube/objects.ts';
import { agentPage, api, enginePids, killEngine, kubectl, nodeOf } from './api.ts';
import { bundledClient, startClient } from './clients.ts';

export interface DatabaseOptions {
  /** The Engine's default when omitted. */
  version?: string;
  /** The component to handle. The one named after the engine when omitted. */
  component?: string;
  /** The path of a client module. The engine's own when omitted. */
  client?: string;
  namespace?: string;
}

/** A Cluster in the lab, as the demo, the tests and the benchmarks handle it. */
export class Database extends Subject {
  readonly #client: string;

  constructor(name: string, engine = 'postgres', options: DatabaseOptions = {}) {
    const { version, component = engine, client, namespace = 'default' } = options;
    super({ name, namespace }, { engine, version, component });
    this.#client = client ?? bundledClient(engine);
  }

  /** Another component of the same Cluster. */
  tier(component: string): Database {
    return new Database(this.ref.name, this.engine, {
      version: this.version,
      component,
      client: this.#client,
      namespace: this.ref.namespace,
    });
  }

  /** For PostgreSQL: as the superuser, in the application's database. */
  sql(member: string, statement: string): Promise<string> {
    return this.exec(member, ['psql', '-d', 'app', '-XAtq', '-v', 'ON_ERROR_STOP=1', '-c', statement]);
  }

  exec(member: string, argv: string[], timeoutMs?: number): Promise<string> {
    return kubectl(['exec', '-n', this.ref.namespace, member, '--', ...argv], '', timeoutMs);
  }

  /** From that node. Given a pod, it holds a connection to that pod in place of the Service. */
  override async startWriter(node = 1, pod?: Pod): Promise<Writer> {
    const own = await this.credentials();
    const credentials = { ...own, host: pod?.status?.podIP ?? own.host };
    return this.follow(
      startClient(node, { task: 'write', client: this.#client, credentials, patienceMs: pod ? 10_000 : 1000 }),
    );
  }

  async startSlowWriter(node: number, pace: Job['pace']): Promise<Writer> {
    const credentials = await this.credentials();
    return this.follow(startClient(node, { task: 'write', client: this.#client, credentials, patienceMs: 2000, pace }));
  }

  async enginePids(pod: Pod): Promise<number[]> {
    return enginePids(pod);
  }

  async killEngine(pod: Pod): Promise<number[]> {
    return killEngine(pod);
  }

  observationOf(member: string): Promise<unknown> {
    return agentPage(member, 'observation', this.ref.namespace);
  }

  async removeWithData(): Promise<void> {
    await this.remove();
    await kubectl(['delete', 'pvc,secret,bbk', '-n', this.ref.namespace, '-l', `${LABEL.cluster}=${this.ref.name}`]);
  }

  protected get api(): Client {
    return api();
  }

  protected async documents(): Promise<Record<string, string> | undefined> {
    return ((await import(pathToFileURL(this.#client).href)) as LedgerClient).documents;
  }

  /** On a node that no fault has taken away: the leader's, or else a ready member's. */
  protected async startClient(job: Job): Promise<Program> {
    const pod = await waitFor(`${this.ref.name} to serve`, async () => {
      const { leader, members } = await this.setStatus();
      const name = leader ?? members?.find(({ ready }) => ready)?.name;
      return (await this.pods()).find(({ metadata }) => metadata.name === name);
    });
    return startClient(nodeOf(pod), { ...job, client: this.#client });
  }
}
