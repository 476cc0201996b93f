import { sleep } from '../base/clock.ts';
import type { Clock } from '../base/clock.ts';
import { pods } from './kinds.ts';
import type { Kind } from './kinds.ts';
import { keyOf } from './objects.ts';
import type { Container, KubeObject, ObjectMeta, Pod, Ref } from './objects.ts';
import { isNotFound, isTooManyRequests, retryAfterMsOf } from './transport.ts';
import type { ApiRequest, Call, ListPage, Transport, WatchEvent, WatchRequest } from './transport.ts';

export interface ClientOptions {
  transport: Transport;
  clock: Clock;
  timeoutMs: number;
}

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

interface WriteOptions {
  /** The server checks the object and answers as usual, but stores nothing. */
  dryRun?: boolean;
}

export interface Snapshot<T> {
  items: T[];
  resourceVersion: string;
}

/** No answer came in time. A write may have happened all the same, or may yet happen. */
export class DeadlineError extends Error {
  override readonly name = 'DeadlineError';
}

const pageSize = 500;
/** How long a watch may outlive the timeout that the server was given before it counts as stalled. */
const watchMarginMs = 5000;

/** Typed calls, each with a deadline. What they return is shared with caches and must not be mutated. */
export class Client {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** The same connections, with another deadline. */
  withTimeout(timeoutMs: number): Client {
    return new Client({ ...this.#options, timeoutMs });
  }

  get<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref): Promise<T | undefined> {
    return this.#send<T>({ verb: 'get', kind, namespace, name }).catch(ignoreNotFound);
  }

  async list<T extends KubeObject>(kind: Kind<T>, options: ListOptions = {}): Promise<T[]> {
    return (await this.snapshot(kind, options)).items;
  }

  /** A consistent list, with the version from which to watch. Each page has its own deadline. */
  async snapshot<T extends KubeObject>(kind: Kind<T>, options: ListOptions): Promise<Snapshot<T>> {
    const { namespace, labelSelector, fieldSelector } = options;
    const request = { verb: 'list', kind, namespace, labelSelector, fieldSelector, limit: pageSize } as const;
    let page = await this.#send<ListPage<T>>(request);
    const snapshot = { items: [...page.items], resourceVersion: page.metadata.resourceVersion };
    while (page.metadata.continue) {
      page = await this.#send<ListPage<T>>({ ...request, continue: page.metadata.continue });
      for (const item of page.items) snapshot.items.push(item);
    }
    return snapshot;
  }

  create<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, options?: WriteOptions): Promise<T> {
    const { name, namespace } = object.metadata;
    return this.#send({ verb: 'create', kind, namespace, name, body: object, ...options });
  }

  replace<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, options?: WriteOptions): Promise<T> {
    const { name, namespace } = object.metadata;
    return this.#send({ verb: 'replace', kind, namespace, name, body: object, ...options });
  }

  replaceStatus<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<T> {
    const { name, namespace } = object.metadata;
    return this.#send({ verb: 'replace', subresource: 'status', kind, namespace, name, body: object });
  }

  /** A JSON merge patch: `null` removes a field, and a `metadata.resourceVersion` is a precondition. */
  patch<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref, mergePatch: object): Promise<T> {
    return this.#send({ verb: 'patch', kind, namespace, name, body: mergePatch });
  }

  /** Server-side apply. It takes over the fields that others have set. */
  apply<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<T> {
    const { name, namespace } = object.metadata;
    return this.#send({ verb: 'apply', kind, namespace, name, body: object });
  }

  patchStatus<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref, mergePatch: object): Promise<T> {
    return this.#send({ verb: 'patch', subresource: 'status', kind, namespace, name, body: mergePatch });
  }

  /** Asks for other resources for one container of a running pod. The kubelet answers in the pod's status. */
  resize({ name, namespace, resourceVersion }: ObjectMeta, container: Container): Promise<Pod> {
    const body = { metadata: { resourceVersion }, spec: { containers: [container] } };
    return this.#send({ verb: 'patch', subresource: 'resize', kind: pods, namespace, name, body });
  }

  /** Gives the object while it is terminating, and undefined once it is gone. A missing object is no error. */
  async remove<T extends KubeObject>(
    kind: Kind<T>,
    { name, namespace }: Ref,
    options: { uid?: string; resourceVersion?: string; gracePeriodSeconds?: number; orphans?: true } = {},
  ): Promise<T | undefined> {
    const request = { verb: 'delete', kind, namespace, name, ...options } as const;
    const reply = await this.#send<T>(request).catch(ignoreNotFound);
    const lingers = reply?.metadata.deletionGracePeriodSeconds || reply?.metadata.finalizers?.length;
    return lingers ? reply : undefined;
  }

  /** Fails with `isTooManyRequests` when a disruption budget refuses. A missing pod is no error. */
  async evict({ name, namespace }: Ref, { uid }: { uid: string | undefined }): Promise<void> {
    await this.#send({ verb: 'evict', kind: pods, namespace, name, uid }).catch(ignoreNotFound);
  }

  /** One stream. It resolves when the server ends it or the signal aborts, and fails if it stalls. */
  async watch<T extends KubeObject>(
    request: WatchRequest & { kind: Kind<T> },
    onEvent: (event: WatchEvent<T>) => void,
    signal: AbortSignal,
  ): Promise<void> {
    if (signal.aborted) return;
    const call = this.#options.transport.watch(request, onEvent as (event: WatchEvent) => void);
    let stop = call.cancel;
    const result = new Promise<void>((resolve, reject) => {
      call.result.then(resolve, reject);
      stop = () => {
        resolve();
        call.cancel();
      };
    });
    signal.addEventListener('abort', stop);
    try {
      await this.#within(request.timeoutSeconds * 1000 + watchMarginMs, { result, cancel: call.cancel }, request);
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async #send<T>(request: ApiRequest): Promise<T> {
    const { transport, clock, timeoutMs } = this.#options;
    const deadline = clock.now() + timeoutMs;
    for (;;) {
      try {
        return (await this.#within(deadline - clock.now(), transport.request(request), request)) as T;
      } catch (error) {
        // A throttled request was not executed, so even a write is safe to repeat. A refused eviction is an answer.
        const waitMs = isTooManyRequests(error) && request.verb !== 'evict' ? retryAfterMsOf(error) : undefined;
        if (!waitMs || clock.now() + waitMs >= deadline) throw error;
        await sleep(clock, waitMs);
      }
    }
  }

  #within<T>(timeoutMs: number, call: Call<T>, request: ApiRequest | WatchRequest): Promise<T> {
    return new Promise((resolve, reject) => {
      const cancelTimer = this.#options.clock.after(timeoutMs, () => {
        reject(new DeadlineError(`${describe(request)} timed out after ${Math.round(timeoutMs)} ms`));
        call.cancel();
      });
      call.result.then(
        (reply) => {
          cancelTimer();
          resolve(reply);
        },
        (error: unknown) => {
          cancelTimer();
          reject(error);
        },
      );
    });
  }
}

function describe(request: ApiRequest | WatchRequest): string {
  const action = `${'verb' in request ? request.verb : 'watch'} ${request.kind.plural}`;
  return 'name' in request ? `${action} ${keyOf({ metadata: request })}` : action;
}

function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
  return undefined;
}
