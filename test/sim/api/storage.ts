import type { Cancel } from '../../../src/base/clock.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import { labelMatcher } from '../../../src/kube/label-selector.ts';
import { keyOf } from '../../../src/kube/objects.ts';
import type { KubeObject, Ref } from '../../../src/kube/objects.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import type { ApiRequest, ListPage, WatchEvent, WatchRequest } from '../../../src/kube/transport.ts';
import { stored } from './json.ts';

/** One change to one object. `before` is missing for a creation, and `after` for a removal. */
export interface Write {
  version: number;
  kind: Kind;
  before: KubeObject | undefined;
  after: KubeObject | undefined;
  /** The name of the connection that asked for it, if one did. */
  actor: string | undefined;
}

export interface Scope {
  namespace?: string;
  labelSelector?: string;
}

const historyLimit = 5000;

/** The model's etcd: objects, one counter of versions, and the recent history that watches resume from. */
export class Storage {
  readonly #collections = new Map<string, { kind: Kind; objects: Map<string, KubeObject> }>();
  readonly #observers = new Set<(write: Write) => void>();
  readonly #unread = new Map<string, ListPage>();
  #history: Write[] = [];
  #version = 1;
  #compactedThrough = 0;
  #listsContinued = 0;

  get version(): number {
    return this.#version;
  }

  get<T extends KubeObject>(kind: Kind<T>, { name, namespace }: Ref): T | undefined {
    const key = kind.namespaced ? keyOf({ metadata: { name, namespace } }) : name;
    return this.#collections.get(kind.plural)?.objects.get(key) as T | undefined;
  }

  list<T extends KubeObject>(kind: Kind<T>, scope: Scope = {}): T[] {
    return [...(this.#collections.get(kind.plural)?.objects.values() ?? [])].filter(matcherOf(scope)) as T[];
  }

  *everything(): Generator<[Kind, KubeObject]> {
    for (const { kind, objects } of this.#collections.values())
      for (const object of objects.values()) yield [kind, object];
  }

  /** Later pages come from the snapshot of the first. */
  page(request: Extract<ApiRequest, { verb: 'list' }>): ListPage {
    const rest = request.continue
      ? this.#unread.get(request.continue)
      : { items: this.list(request.kind, request), metadata: { resourceVersion: String(this.#version) } };
    if (!rest) throw new ApiError(410, 'Expired', 'the continue token is too old');
    if (rest.items.length <= request.limit) return rest;
    const token = String(++this.#listsContinued);
    this.#unread.set(token, { ...rest, items: rest.items.slice(request.limit) });
    return { items: rest.items.slice(0, request.limit), metadata: { ...rest.metadata, continue: token } };
  }

  put(kind: Kind, object: KubeObject, actor: string | undefined): KubeObject {
    const collection = this.#collections.get(kind.plural) ?? { kind, objects: new Map<string, KubeObject>() };
    this.#collections.set(kind.plural, collection);
    const key = keyOf(object);
    const before = collection.objects.get(key);
    const after = atVersion(object, ++this.#version);
    collection.objects.set(key, after);
    this.#publish({ version: this.#version, kind, before, after, actor });
    return after;
  }

  /** Returns the object's last state, at the version of its removal. */
  remove(kind: Kind, before: KubeObject, actor: string | undefined): KubeObject {
    const version = ++this.#version;
    this.#collections.get(kind.plural)?.objects.delete(keyOf(before));
    this.#publish({ version, kind, before, after: undefined, actor });
    return atVersion(before, version);
  }

  observe(observer: (write: Write) => void): Cancel {
    this.#observers.add(observer);
    return () => void this.#observers.delete(observer);
  }

  watch(request: WatchRequest, onEvent: (event: WatchEvent) => void): Cancel {
    const from = Number(request.resourceVersion);
    if (from < this.#compactedThrough) throw new ApiError(410, 'Expired', `too old resource version: ${from}`);
    if (from > this.#version) throw new ApiError(504, 'Timeout', `too large resource version: ${from}`);
    const matches = matcherOf(request);
    const forward = ({ version, kind, before, after }: Write): void => {
      if (kind.plural !== request.kind.plural) return;
      const wasInView = before && matches(before);
      if (after && matches(after)) onEvent({ type: wasInView ? 'MODIFIED' : 'ADDED', object: after });
      else if (wasInView) onEvent({ type: 'DELETED', object: atVersion(before, version) });
    };
    this.#history.slice(this.#history.length - (this.#version - Math.max(from, 1))).forEach(forward);
    return this.observe(forward);
  }

  compact(keep = 0): void {
    this.#history = this.#history.slice(this.#history.length - keep);
    this.#compactedThrough = this.#version - keep;
    this.#unread.clear();
  }

  #publish(write: Write): void {
    this.#history.push(write);
    if (this.#history.length > historyLimit) this.compact(historyLimit / 2);
    for (const observer of this.#observers) observer(write);
  }
}

function matcherOf({ namespace, labelSelector }: Scope): (object: KubeObject) => boolean {
  const selects = labelMatcher(labelSelector);
  return ({ metadata }) => (namespace === undefined || metadata.namespace === namespace) && selects(metadata.labels);
}

function atVersion(object: KubeObject, version: number): KubeObject {
  return stored({ ...object, metadata: { ...object.metadata, resourceVersion: String(version) } });
}
