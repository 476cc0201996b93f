import { LABEL } from '../../api/names.ts';
import { isSameJson } from '../../base/json.ts';
import type { Sources } from '../../control/caches.ts';
import { indexOfSet, labelledKey } from '../../control/caches.ts';
import type { Effect } from '../../control/effects.ts';
import { indexOfOpen } from '../../control/operations.ts';
import type { KubeObject, Pod } from '../../kube/objects.ts';
import { isControlledBy, keyOf } from '../../kube/objects.ts';
import { patched, resized } from './merging.ts';

type Stored = KubeObject & { spec?: unknown; status?: unknown };

interface Lookup<T> {
  get(key: string): T | undefined;
  all(): T[];
  indexed(key: string): T[];
}

/** Copies of some objects, which take writes as the API server would. Nothing here reaches a cluster. */
export class World {
  readonly sources: Sources;
  readonly #byKind = new Map<string, Map<string, Stored>>();
  #version = 0n;

  constructor(objects: KubeObject[]) {
    for (const object of objects) {
      this.#all(object.kind).set(keyOf(object), object);
      const version = BigInt(object.metadata.resourceVersion ?? 0);
      if (version > this.#version) this.#version = version;
    }
    const bySet = <T extends KubeObject>(object: T): string | undefined => labelledKey(object, LABEL.memberSet);
    this.sources = {
      clusters: this.#lookup('Cluster'),
      engines: this.#lookup('Engine'),
      memberSets: this.#lookup('MemberSet', indexOfSet),
      operations: this.#lookup('Operation', indexOfOpen),
      backups: this.#lookup('Backup'),
      serviceAccounts: this.#lookup('ServiceAccount'),
      mirrors: this.#lookup('RbdMirror'),
      pods: this.#lookup('Pod', bySet),
      claims: this.#lookup('PersistentVolumeClaim', bySet),
      services: this.#lookup('Service', bySet),
      secrets: this.#lookup('Secret', bySet),
      watchedSecrets: this.#lookup('Secret'),
      networkPolicies: this.#lookup('NetworkPolicy'),
      budgets: this.#lookup('PodDisruptionBudget'),
    };
  }

  /** Rises with every write that changes something. */
  get version(): bigint {
    return this.#version;
  }

  /** Creates the object, or replaces it. */
  put<T extends KubeObject>(object: T, date: Date): void {
    const before = this.#stored(object);
    if (isSameJson(before, object)) return;
    const resourceVersion = String(++this.#version);
    const { uid = `forecast-${resourceVersion}`, generation = 0, creationTimestamp } = before?.metadata ?? {};
    const isEdited = !before || !isSameJson(before.spec, (object as Stored).spec);
    const metadata = {
      ...object.metadata,
      uid,
      resourceVersion,
      generation: generation + Number(isEdited),
      creationTimestamp: creationTimestamp ?? date.toISOString(),
    };
    this.#all(object.kind).set(keyOf(object), JSON.parse(JSON.stringify({ ...object, metadata })) as Stored);
  }

  /** What it owns goes with it. */
  remove(object: KubeObject): void {
    if (!this.#all(object.kind).delete(keyOf(object))) return;
    this.#version++;
    for (const owned of this.#everything().filter((one) => isControlledBy(one, object))) this.remove(owned);
  }

  /** False if the server would refuse it, because the object is no longer the one that was observed. */
  apply(effect: Effect, date: Date): boolean {
    const object: Stored = effect.object;
    const stored = this.#stored(object);
    if (effect.verb === 'create') {
      if (!stored) this.put(object, date);
      return !stored;
    }
    const guard = effect.verb === 'evict' ? 'uid' : 'resourceVersion';
    if (!stored || stored.metadata[guard] !== object.metadata[guard]) return false;
    if (effect.verb === 'replace') this.put({ ...object, status: stored.status }, date);
    else if (effect.verb === 'writeStatus') this.put({ ...stored, status: object.status }, date);
    else if (effect.verb === 'patch') this.put(patched(stored, effect.patch), date);
    else if (effect.verb === 'resize') this.put(resized(stored as Pod, effect.container), date);
    else this.put(patched(stored, { metadata: { deletionTimestamp: date.toISOString() } }), date);
    return true;
  }

  /** Those whose deletion has been asked for. */
  doomed(): KubeObject[] {
    return this.#everything().filter(({ metadata }) => metadata.deletionTimestamp);
  }

  #everything(): Stored[] {
    return [...this.#byKind.values()].flatMap((objects) => [...objects.values()]);
  }

  #stored(object: KubeObject): Stored | undefined {
    return this.#all(object.kind).get(keyOf(object));
  }

  #all(kind: string): Map<string, Stored> {
    const objects = this.#byKind.get(kind) ?? new Map<string, Stored>();
    this.#byKind.set(kind, objects);
    return objects;
  }

  #lookup<T extends KubeObject>(kind: string, indexBy?: (object: T) => string | undefined): Lookup<T> {
    const objects = this.#all(kind) as Map<string, T>;
    return {
      get: (key) => objects.get(key),
      all: () => [...objects.values()],
      indexed: (key) => [...objects.values()].filter((object) => indexBy?.(object) === key),
    };
  }
}
