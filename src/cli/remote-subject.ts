import { LABEL } from '../api/names.ts';
import type { Program } from '../check/program.ts';
import { resultOf, startJob } from '../check/program.ts';
import type { Job, SubjectOptions } from '../check/subject.ts';
import { Subject } from '../check/subject.ts';
import { waitFor } from '../check/waiting.ts';
import type { Client } from '../kube/client.ts';
import { claims, pods, secrets } from '../kube/kinds.ts';
import type { Kind } from '../kube/kinds.ts';
import type { Pod } from '../kube/objects.ts';
import { NODE_COMMAND, PATH } from '../protocol/pod-layout.ts';
import { readPage } from './agents.ts';
import type { Api } from './api.ts';
import type { ApiFlags } from './flags.ts';
import { kubectlFlags } from './kubectl.ts';

export interface RemoteOptions extends SubjectOptions {
  /** A driver's name, or a module as a data URL. */
  client: string;
  documents?: Record<string, string>;
}

const CLIENT_POD_SECONDS = 3600;

/** Run by the pod's own Node, since the engine's image may have no shell. Signal 0 only lists. */
const SIGNAL_ENGINE = `
  const { readdirSync, readFileSync } = require('node:fs');
  const reached = readdirSync('/proc').map(Number).filter((pid) => {
    try {
      const command = readFileSync('/proc/' + pid + '/cmdline', 'utf8');
      return command !== '' && !command.startsWith('${PATH.programs}/') && process.kill(pid, Number(process.argv[1]));
    } catch {
      return false;
    }
  });
  console.log(JSON.stringify(reached));`;
const SIGKILL = 9;

/** A Cluster on the user's own Kubernetes. Its client runs in a pod of the operator's image, through `kubectl exec`. */
export class RemoteSubject extends Subject {
  readonly #api: Api;
  readonly #flags: ApiFlags;
  readonly #options: RemoteOptions;
  #clientPod: Promise<string> | undefined;

  constructor(api: Api, flags: ApiFlags, ref: Subject['ref'], options: RemoteOptions) {
    super(ref, options);
    this.#api = api;
    this.#flags = flags;
    this.#options = options;
  }

  enginePids(pod: Pod): Promise<number[]> {
    return this.#signalEngine(pod, 0);
  }

  killEngine(pod: Pod): Promise<number[]> {
    return this.#signalEngine(pod, SIGKILL);
  }

  observationOf(name: string): Promise<unknown> {
    return readPage(this.#api, { ...this.ref, name }, '/observation', this.#api.timeoutMs);
  }

  async removeWithData(): Promise<void> {
    const { name, namespace } = this.ref;
    await this.remove();
    await this.api.remove(pods, { name: this.#clientName, namespace }, { gracePeriodSeconds: 1 });
    for (const kind of [claims, secrets] as Kind[])
      for (const { metadata } of await this.api.list(kind, { namespace, labelSelector: `${LABEL.cluster}=${name}` }))
        await this.api.remove(kind, metadata);
  }

  protected get api(): Client {
    return this.#api.client;
  }

  protected async documents(): Promise<Record<string, string> | undefined> {
    return this.#options.documents;
  }

  protected async startClient(job: Job): Promise<Program> {
    const pod = await (this.#clientPod ??= this.#startClientPod());
    return this.#runNode(pod, 'client', [`${PATH.programs}/ledger.cjs`], { ...job, client: this.#options.client });
  }

  get #clientName(): string {
    return `${this.ref.name}-client`;
  }

  #runNode(pod: string, container: string, args: string[], job: object): Program {
    const exec = ['exec', '--stdin', `--namespace=${this.ref.namespace}`, `--container=${container}`, pod];
    return startJob(
      { file: 'kubectl', args: [...kubectlFlags(this.#flags), ...exec, '--', ...NODE_COMMAND, ...args] },
      job,
    );
  }

  async #signalEngine({ metadata: { name } }: Pod, signal: number): Promise<number[]> {
    const program = this.#runNode(name, 'engine', ['-e', SIGNAL_ENGINE, String(signal)], {});
    program.stdin.end();
    return (await resultOf(program, `signal the engine in ${name}`)) as number[];
  }

  async #startClientPod(): Promise<string> {
    const [member] = await this.pods();
    const { initContainers = [], imagePullSecrets, securityContext, tolerations } = member?.spec ?? {};
    const installer = initContainers.find(({ name }) => name === 'baton-install');
    const idle = ['-e', `setTimeout(() => {}, ${CLIENT_POD_SECONDS * 1000})`];
    const containers = [
      { name: 'client', image: installer?.image, args: idle, securityContext: installer?.securityContext },
    ];
    const spec = { containers, imagePullSecrets, securityContext, tolerations, automountServiceAccountToken: false };
    const metadata = { ...this.ref, name: this.#clientName };
    await this.api.create(pods, {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: { ...spec, restartPolicy: 'Never', terminationGracePeriodSeconds: 1 },
    });
    const status = async (): Promise<Pod['status']> => (await this.api.get(pods, metadata))?.status;
    await waitFor(`the pod ${metadata.name} to run`, async () => (await status())?.phase === 'Running', {
      explain: async () => JSON.stringify((await status())?.conditions),
    });
    return metadata.name;
  }
}
