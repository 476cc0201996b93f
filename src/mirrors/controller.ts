import { LABEL } from '../api/names.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { isSameJson } from '../base/json.ts';
import { messageOf } from '../base/logger.ts';
import { labelledKey } from '../control/caches.ts';
import type { TimerStarts } from '../control/timers.ts';
import { Timers } from '../control/timers.ts';
import type { KubeObject } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import { WorkQueue } from '../kube/queue.ts';
import { isForbidden } from '../kube/transport.ts';
import type { OverseerOptions } from '../members/overseer.ts';
import { observeMirror } from './observe.ts';
import { planMirror } from './plan.ts';
import type { RookObjects } from './rook.ts';
import { readRook } from './rook.ts';

const READ_ROOK_EVERY_MS = 5000;

/** What one pass leaves for the next. None of it is progress. */
interface Memory {
  timers?: TimerStarts;
  refusals: string[];
  rook?: { objects: RookObjects; readAt: number; generation: number | undefined };
}

/** Turns each RbdMirror into two MemberSets and the orders for one of them. It touches no pod, and never Ceph. */
export class MirrorController {
  readonly #options: OverseerOptions;
  readonly #queue: WorkQueue;
  /** By UID, so that nothing passes from one RbdMirror to another. */
  readonly #memories = new Map<string | undefined, Memory>();

  constructor(options: OverseerOptions) {
    const { caches, clock, log, meter } = options;
    this.#options = options;
    const reconcile = (key: string): Promise<{ againInMs?: number }> => this.#reconcile(key);
    this.#queue = new WorkQueue({ name: 'mirrors', clock, log, meter, concurrency: 8, maxBackoffMs: 5000, reconcile });

    const touchOwnerOf = (object: KubeObject | undefined): void => {
      const key = object && labelledKey(object, LABEL.mirror);
      if (key !== undefined) this.#queue.add(key);
    };
    caches.mirrors.onChange((before, after) => {
      if (before && before.metadata.uid !== after?.metadata.uid) this.#memories.delete(before.metadata.uid);
      if (after) this.#queue.add(keyOf(after));
    });
    options.memberSets.onChange((key) => touchOwnerOf(caches.memberSets.get(key)));
    caches.memberSets.onChange((before) => touchOwnerOf(before));
    caches.secrets.onChange((before, after) => touchOwnerOf(after ?? before));
    caches.watchedSecrets.onChange((before, after) => {
      const { namespace } = (after ?? before)?.metadata ?? {};
      for (const mirror of caches.mirrors.all())
        if (mirror.metadata.namespace === namespace) this.#queue.add(keyOf(mirror));
    });
    caches.operations.onChange((before, after) => {
      const { metadata, spec } = after ?? before ?? {};
      if (spec?.target.kind === 'RbdMirror' && before?.status?.phase !== after?.status?.phase)
        this.#queue.add(`${metadata?.namespace}/${spec.target.name}`);
    });
  }

  resume(): void {
    this.#memories.clear();
    for (const mirror of this.#options.caches.mirrors.all()) this.#queue.add(keyOf(mirror));
    this.#queue.resume();
  }

  pause(): void {
    this.#queue.pause();
  }

  async #reconcile(key: string): Promise<{ againInMs?: number }> {
    const { caches, applier, memberSets, newPassword, clock } = this.#options;
    const mirror = caches.mirrors.get(key);
    if (!mirror) return {};
    const memory = this.#memories.get(mirror.metadata.uid) ?? { refusals: [] };
    this.#memories.set(mirror.metadata.uid, memory);
    const rook = await this.#readRook(mirror, memory);
    const timers = new Timers(memory.timers, clock.now());
    const snapshot = observeMirror(mirror, caches, (set) => memberSets.observe(set), rook);
    const effects = planMirror(snapshot, timers, { refusals: memory.refusals, newPassword, date: clock.date() });
    const { refusals, error } = await applier.apply(mirror, effects);
    if (!isSameJson(memory.refusals, refusals)) this.#queue.add(key);
    Object.assign(memory, { timers: timers.starts, refusals });
    if (error) throw error;
    // That also shows when something that stood in its way has gone.
    return { againInMs: Math.min(timers.nextInMs ?? Infinity, READ_ROOK_EVERY_MS) };
  }

  async #readRook({ metadata, spec }: RbdMirror, memory: Memory): Promise<RookObjects> {
    const { client, clock } = this.#options;
    const { generation, namespace } = metadata;
    const name = spec.ceph.rookCluster;
    if (name === undefined || metadata.deletionTimestamp) return {};
    const last = memory.rook;
    if (last && last.generation === generation && clock.now() - last.readAt < READ_ROOK_EVERY_MS) return last.objects;
    const readAt = clock.now();
    const objects = await readRook(client, { name, namespace }).catch((error: unknown) =>
      isForbidden(error) ? { refusal: messageOf(error) } : Promise.reject(error),
    );
    memory.rook = { objects, readAt, generation };
    return objects;
  }
}
