import { keyOf } from './objects.ts';
import type { KubeObject } from './objects.ts';

export type ChangeListener<T> = (before: T | undefined, after: T | undefined) => void;

export interface StoreOptions<T> {
  indexBy?: (object: T) => string | undefined;
  /** Trims an object before it is stored. It must keep the name, namespace and UID. */
  project?: (object: T) => T;
}

interface Entry<T> {
  version: bigint;
  /** Undefined marks an object that is known to be out of view, though the watch has yet to say so. */
  object: T | undefined;
}

/**
 * Merges lists, watch events and the replies to writes, which arrive in any order, so that the newest word on each key
 * wins. Within one kind, resource versions are ordered integers. They may exceed 2^53.
 */
export class Store<T extends KubeObject> {
  readonly #options: StoreOptions<T>;
  readonly #onChange: ChangeListener<T>;
  readonly #entries = new Map<string, Entry<T>>();
  readonly #index = new Map<string, Map<string, T>>();
  #position = 0n;
  #newest = 0n;

  constructor(options: StoreOptions<T>, onChange: ChangeListener<T>) {
    this.#options = options;
    this.#onChange = onChange;
  }

  /** Every change up to this version has been seen. */
  get position(): bigint {
    return this.#position;
  }

  /** The highest version seen anywhere. A reply can be ahead of `position`. */
  get newest(): bigint {
    return this.#newest;
  }

  get(key: string): T | undefined {
    return this.#entries.get(key)?.object;
  }

  all(): T[] {
    const objects: T[] = [];
    for (const { object } of this.#entries.values()) if (object) objects.push(object);
    return objects;
  }

  indexed(indexKey: string): T[] {
    return [...(this.#index.get(indexKey)?.values() ?? [])];
  }

  advance(version: bigint): void {
    if (version > this.#position) this.#position = version;
    if (version > this.#newest) this.#newest = version;
  }

  applyEvent(object: T, isPresent: boolean): void {
    const version = versionOf(object);
    if (version <= this.#position) return;
    this.advance(version);
    const key = keyOf(object);
    const known = this.#entries.get(key)?.version ?? 0n;
    // The reply to a deletion has the version of the deletion itself, hence the difference.
    if (isPresent ? version <= known : version < known) return;
    this.#notify(this.#set(key, isPresent ? this.#entryOf(object) : undefined), this.get(key));
  }

  applyReply(object: T, isInView: boolean): void {
    const version = versionOf(object);
    const key = keyOf(object);
    // Behind the position, a missing entry means that the object has been deleted since.
    if (version <= this.#position || version <= (this.#entries.get(key)?.version ?? 0n)) return;
    if (version > this.#newest) this.#newest = version;
    this.#notify(this.#set(key, isInView ? this.#entryOf(object) : { version, object: undefined }), this.get(key));
  }

  /** Keeps what is newer than the list. */
  applyList(items: T[], version: bigint): void {
    this.advance(version);
    this.#swap(items, (entry, listed) => entry.version > version || (!!listed && entry.version === versionOf(listed)));
  }

  /** Forgets all that is known, for when versions have started over. */
  reset(items: T[], version: bigint): void {
    this.#position = version;
    this.#newest = version;
    this.#swap(items, () => false);
  }

  /** Listeners hear nothing until the whole list is in place. */
  #swap(items: T[], stands: (entry: Entry<T>, listed: T | undefined) => boolean): void {
    const listed = new Map(items.map((item) => [keyOf(item), item]));
    const changes: [T | undefined, T | undefined][] = [];
    for (const key of new Set([...this.#entries.keys(), ...listed.keys()])) {
      const entry = this.#entries.get(key);
      const item = listed.get(key);
      if (!entry || !stands(entry, item)) changes.push([this.#set(key, item && this.#entryOf(item)), this.get(key)]);
    }
    for (const [before, after] of changes) this.#notify(before, after);
  }

  #entryOf(object: T): Entry<T> {
    return { version: versionOf(object), object: this.#options.project?.(object) ?? object };
  }

  /** Returns the object that was there before. */
  #set(key: string, entry: Entry<T> | undefined): T | undefined {
    const before = this.get(key);
    if (entry) this.#entries.set(key, entry);
    else this.#entries.delete(key);
    this.#reindex(key, before, entry?.object);
    return before;
  }

  #reindex(key: string, before: T | undefined, after: T | undefined): void {
    const from = before && this.#options.indexBy?.(before);
    const to = after && this.#options.indexBy?.(after);
    if (from !== undefined && from !== to) {
      const bucket = this.#index.get(from);
      bucket?.delete(key);
      if (bucket?.size === 0) this.#index.delete(from);
    }
    if (after && to !== undefined) this.#index.set(to, (this.#index.get(to) ?? new Map<string, T>()).set(key, after));
  }

  #notify(before: T | undefined, after: T | undefined): void {
    if (before && after && before.metadata.uid !== after.metadata.uid) {
      this.#onChange(before, undefined);
      this.#onChange(undefined, after);
    } else if (before || after) {
      this.#onChange(before, after);
    }
  }
}

function versionOf(object: KubeObject): bigint {
  return BigInt(object.metadata.resourceVersion ?? 0);
}
