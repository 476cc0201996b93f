import type { Cancel, Clock } from '../../../src/base/clock.ts';
import { claims, leases, pods, services } from '../../../src/kube/kinds.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import type { KubeObject, Pod, Ref } from '../../../src/kube/objects.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import type { ApiRequest, Call, Transport, WatchEvent, WatchRequest } from '../../../src/kube/transport.ts';
import { Connection } from './connection.ts';
import { checkEviction } from './eviction.ts';
import { isSame, mergePatched, stored } from './json.ts';
import { Storage } from './storage.ts';
import type { Scope, Write } from './storage.ts';
import { validate } from './validation.ts';

type Stored = KubeObject & { status?: unknown };
type Actor = string | undefined;

/** The server would create a missing one, so what stops the replacement of a deleted one is its uid. */
const createdByReplace = new Set([leases.plural, services.plural]);

/**
 * An API server in memory. Code under test reaches it as a `Transport`, through `connect` if it should meet faults.
 * Tests and other models use the synchronous methods. A terminating pod stays until something plays the kubelet and
 * removes it with no grace period.
 */
export class ApiModel implements Transport {
  /** Sees every object about to be created or updated. It may default it, or refuse it by throwing an `ApiError`. */
  admit: (kind: Kind, object: KubeObject, before: KubeObject | undefined) => KubeObject = (_, object) => object;
  /** Each may refuse a new object that `admit` has let through. */
  readonly policies = new Set<(kind: Kind, object: KubeObject) => void>();
  readonly #clock: Clock;
  readonly #storage = new Storage();
  readonly #direct: Connection;
  readonly #liveUids = new Set<string | undefined>();
  #created = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#direct = this.connect();
  }

  connect(actor?: string): Connection {
    return new Connection({
      clock: this.#clock,
      storage: this.#storage,
      execute: (request) => this.execute(request, actor),
    });
  }

  request(request: ApiRequest): Call<unknown> {
    return this.#direct.request(request);
  }

  watch(request: WatchRequest, onEvent: (event: WatchEvent) => void): Call<void> {
    return this.#direct.watch(request, onEvent);
  }

  /** The observer runs inside the write. To write in response, it must set a timer, or watches would see disorder. */
  onWrite(observer: (write: Write) => void): Cancel {
    return this.#storage.observe(observer);
  }

  /** Forgets all history, so that a watch or a paged list that resumes from before now gets 410. */
  compact(): void {
    this.#storage.compact();
  }

  get<T extends KubeObject>(kind: Kind<T>, ref: Ref): T | undefined {
    return this.#storage.get(kind, ref);
  }

  list<T extends KubeObject>(kind: Kind<T>, scope?: Scope): T[] {
    return this.#storage.list(kind, scope);
  }

  create<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): T {
    return this.#create(kind, object, undefined) as T;
  }

  patch<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref, body: object): T {
    return this.execute({ verb: 'patch', kind, namespace, name, body }) as T;
  }

  patchStatus<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref, body: object): T {
    return this.execute({ verb: 'patch', subresource: 'status', kind, namespace, name, body }) as T;
  }

  remove(kind: Kind, { name, namespace }: Ref, gracePeriodSeconds?: number): void {
    this.execute({ verb: 'delete', kind, namespace, name, gracePeriodSeconds });
  }

  execute(request: ApiRequest, actor?: string): unknown {
    if (request.verb === 'list') return this.#storage.page(request);
    const { kind, name } = request;
    if (request.verb === 'create' && request.dryRun) return this.#admitNew(kind, request.body);
    if (request.verb === 'create') return this.#create(kind, request.body, actor);

    const current = this.#storage.get(kind, request);
    if (!current && request.verb === 'replace' && createdByReplace.has(kind.plural) && request.body.metadata.uid) {
      throw new ApiError(409, 'Conflict', `${kind.plural} "${name}" no longer has uid ${request.body.metadata.uid}`);
    }
    if (!current) throw new ApiError(404, 'NotFound', `${kind.plural} "${name}" not found`);
    switch (request.verb) {
      case 'get':
        return current;
      case 'replace':
        checkPrecondition(current, 'uid', request.body.metadata.uid);
        return this.#update(kind, current, request.body, request.subresource, actor);
      case 'patch':
        return this.#update(kind, current, mergePatched(current, request.body) as Stored, request.subresource, actor);
      case 'delete':
        checkPrecondition(current, 'uid', request.uid);
        checkPrecondition(current, 'resourceVersion', request.resourceVersion);
        return this.#delete(kind, current, request.gracePeriodSeconds, actor);
      case 'evict':
        checkPrecondition(current, 'uid', request.uid);
        checkEviction(this.#storage, current as Pod);
        return this.#delete(kind, current, undefined, actor);
    }
  }

  #admitNew(kind: Kind, body: KubeObject): KubeObject {
    const object = this.admit(kind, body, undefined);
    for (const policy of this.policies) policy(kind, object);
    validate(kind, object);
    if (object.metadata.resourceVersion) throw new ApiError(500, 'InternalError', 'resourceVersion should not be set');
    if (this.#storage.get(kind, object.metadata)) {
      throw new ApiError(409, 'AlreadyExists', `${kind.plural} "${object.metadata.name}" already exists`);
    }
    return object;
  }

  #create(kind: Kind, body: KubeObject, actor: Actor): KubeObject {
    const object = this.#admitNew(kind, body);
    const uid = `uid-${++this.#created}`;
    this.#liveUids.add(uid);
    const fresh: Stored = {
      ...object,
      metadata: { ...object.metadata, uid, generation: 1, creationTimestamp: this.#timestamp(0) },
      status: kind.plural === pods.plural || kind.plural === claims.plural ? { phase: 'Pending' } : undefined,
    };
    const created = this.#storage.put(kind, fresh, actor);
    this.#collectIfOrphaned(kind, created);
    return created;
  }

  #update(kind: Kind, current: Stored, body: Stored, subresource: 'status' | undefined, actor: Actor): KubeObject {
    checkPrecondition(current, 'resourceVersion', body.metadata.resourceVersion);
    if (body.metadata.uid && body.metadata.uid !== current.metadata.uid) {
      throw new ApiError(
        422,
        'Invalid',
        `${kind.kind} "${current.metadata.name}" is invalid: metadata.uid is immutable`,
      );
    }
    const { labels, annotations, ownerReferences, finalizers } = body.metadata;
    const metadata = { ...current.metadata, labels, annotations, ownerReferences, finalizers };
    const proposed: Stored = subresource
      ? { ...current, status: body.status }
      : { ...body, metadata, status: current.status };
    const next = stored(this.admit(kind, proposed, current));
    validate(kind, next);
    if (isSame(current, next)) return current;
    if (next.metadata.deletionGracePeriodSeconds === 0 && !next.metadata.finalizers?.length) {
      return this.#remove(kind, current, actor);
    }
    const changesIntent = !isSame(current, next, ['metadata', 'status']);
    const updated = this.#storage.put(kind, changesIntent ? nextGeneration(next) : next, actor);
    this.#collectIfOrphaned(kind, updated);
    return updated;
  }

  #delete(kind: Kind, current: KubeObject, requestedGrace: number | undefined, actor: Actor): KubeObject {
    const grace = kind.plural === pods.plural ? gracePeriodOf(current as Pod, requestedGrace) : 0;
    if (grace === 0 && !current.metadata.finalizers?.length) return this.#remove(kind, current, actor);
    if (grace >= (current.metadata.deletionGracePeriodSeconds ?? Infinity)) return current;
    const metadata = {
      ...current.metadata,
      deletionTimestamp: this.#timestamp(grace),
      deletionGracePeriodSeconds: grace,
    };
    return this.#storage.put(kind, nextGeneration({ ...current, metadata }), actor);
  }

  #remove(kind: Kind, current: KubeObject, actor: Actor): KubeObject {
    this.#liveUids.delete(current.metadata.uid);
    const last = this.#storage.remove(kind, current, actor);
    for (const [dependentKind, dependent] of this.#storage.everything())
      this.#collectIfOrphaned(dependentKind, dependent);
    return { ...last, metadata: { ...last.metadata, deletionGracePeriodSeconds: 0, finalizers: undefined } };
  }

  #collectIfOrphaned(kind: Kind, object: KubeObject): void {
    const owners = object.metadata.ownerReferences;
    if (owners?.length && !object.metadata.deletionTimestamp && !owners.some(({ uid }) => this.#liveUids.has(uid))) {
      this.#delete(kind, object, undefined, 'garbage-collector');
    }
  }

  #timestamp(inSeconds: number): string {
    return new Date(this.#clock.date().getTime() + inSeconds * 1000).toISOString().replace(/\.\d+Z$/, 'Z');
  }
}

function checkPrecondition(current: KubeObject, field: 'uid' | 'resourceVersion', expected: string | undefined): void {
  if (!expected || expected === current.metadata[field]) return;
  throw new ApiError(409, 'Conflict', `${current.kind} "${current.metadata.name}" no longer has ${field} ${expected}`);
}

function nextGeneration(object: KubeObject): KubeObject {
  return { ...object, metadata: { ...object.metadata, generation: (object.metadata.generation ?? 0) + 1 } };
}

/** A pod that no kubelet is running goes at once. */
function gracePeriodOf({ spec, status }: Pod, requested: number | undefined): number {
  const isRunning = status?.phase === 'Running' || (status?.phase === 'Pending' && !!spec.nodeName);
  return isRunning ? (requested ?? spec.terminationGracePeriodSeconds ?? 30) : 0;
}
