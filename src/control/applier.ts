import { LABEL, MANAGER } from '../api/names.ts';
import { GROUP } from '../api/schema.ts';
import { includesJson } from '../base/json.ts';
import type { Client } from '../kube/client.ts';
import type { EventRecorder } from '../kube/events.ts';
import { kindOf } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { controllerOf } from '../kube/objects.ts';
import { ApiError, isAlreadyExists, isConflict, isNotFound, isTooManyRequests } from '../kube/transport.ts';
import type { Caches } from './caches.ts';
import type { Effect } from './effects.ts';

const VERBS: Record<Effect['verb'], string> = {
  create: 'create',
  replace: 'update',
  patch: 'update',
  writeStatus: 'update the status of',
  resize: 'resize',
  delete: 'delete',
  evict: 'evict',
  rehearse: 'make a new',
};

export interface Outcome {
  /** What the API will go on refusing until something changes, for status. */
  refusals: string[];
  done: Effect[];
  /** The first failure, if the pass should be tried again. */
  error: Error | undefined;
}

export function inTheWay({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name} already exists and is not Baton's for this object: remove it, or choose another name`;
}

/** A Kubernetes without the subresource, or one that cannot make this change. A new pod may still have it. */
const NO_SUCH_RESIZE = [404, 405, 422];

export const cannotResize = ({ metadata }: KubeObject): string => `Kubernetes cannot resize ${metadata.name} in place`;

/** These were judged safe by the state of other members, which no precondition covers. */
const CANNOT_WAIT: Effect['verb'][] = ['evict', 'delete'];

type InTurn = <T>(write: () => Promise<T>) => Promise<T>;

class Refusal extends Error {}

/** Somebody has changed the labels by which Baton finds it, and has left other signs that it is Baton's. */
function hasLostLabels(current: KubeObject, wanted: KubeObject): boolean {
  const [has, wants] = [current.metadata.labels ?? {}, wanted.metadata.labels ?? {}];
  if (includesJson(has, wants) || controllerOf(current)?.uid !== controllerOf(wanted)?.uid) return false;
  if (controllerOf(current)) return true;
  const set = has[LABEL.memberSet];
  const isUnfound = set === undefined || has[LABEL.managedBy] !== MANAGER || has[LABEL.member] !== wants[LABEL.member];
  return isUnfound && (set === undefined ? has[LABEL.managedBy] === MANAGER : set === wants[LABEL.memberSet]);
}

/** The pod that it is to replace still has its name, and still counts against any quota. */
const isOnlyUntilReplaced = (error: unknown): boolean =>
  isAlreadyExists(error) || (error instanceof ApiError && error.message.includes('exceeded quota'));

/** The only code that writes what the controllers plan. */
export class Applier {
  readonly #client: Client;
  readonly #caches: Caches;
  readonly #recorder: EventRecorder;
  readonly #inTurn: InTurn;

  constructor(client: Client, caches: Caches, recorder: EventRecorder, inTurn: InTurn) {
    this.#client = client;
    this.#caches = caches;
    this.#recorder = recorder;
    this.#inTurn = inTurn;
  }

  /** The effects of one plan are independent, so one that fails holds up no other. */
  async apply(about: KubeObject, effects: Effect[]): Promise<Outcome> {
    const results = await Promise.allSettled(effects.map((effect) => this.#applyOne(about, effect)));
    const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as Error] : []));
    return {
      refusals: errors.filter((error) => error instanceof Refusal).map(({ message }) => message),
      done: effects.filter((_, index) => results[index]?.status === 'fulfilled'),
      error: errors[0],
    };
  }

  async #applyOne(about: KubeObject, effect: Effect): Promise<void> {
    try {
      const stored = await (CANNOT_WAIT.includes(effect.verb)
        ? this.#write(effect)
        : this.#inTurn(() => this.#write(effect)));
      if (stored) this.#caches.remember(effect.kind, stored);
      for (const event of effect.events ?? []) this.#recorder.record(about, event);
    } catch (error) {
      throw await this.#explain(effect, error);
    }
  }

  async #write(effect: Effect): Promise<KubeObject | undefined> {
    const client = this.#client;
    const { kind, object } = effect;
    const { metadata } = object;
    switch (effect.verb) {
      case 'create':
        return client.create(kind, object);
      case 'replace':
        return client.replace(kind, object);
      case 'writeStatus':
        return client.replaceStatus(kind, object);
      case 'rehearse':
        await client.create(kind, object, { dryRun: true }).catch((error: unknown) => {
          if (!isOnlyUntilReplaced(error)) throw error;
        });
        return undefined;
      case 'patch': {
        if (effect.newOwner) await this.#checkIsLive(effect.newOwner);
        const guard = { ...effect.patch.metadata, resourceVersion: metadata.resourceVersion };
        return client.patch(kind, metadata, { ...effect.patch, metadata: guard });
      }
      case 'resize':
        return client.resize(metadata, effect.container);
      case 'delete': {
        const { uid, resourceVersion } = metadata;
        const { isForced, orphans } = effect;
        return client.remove(kind, metadata, { uid, resourceVersion, gracePeriodSeconds: isForced && 0, orphans });
      }
      case 'evict':
        await client.evict(metadata, { uid: metadata.uid });
        return undefined;
    }
  }

  /** A cache may still show an owner that is gone, and whatever that adopted would be collected. */
  async #checkIsLive(owner: KubeObject): Promise<void> {
    const { uid, deletionTimestamp } = (await this.#client.get(kindOf(owner), owner.metadata))?.metadata ?? {};
    if (uid !== owner.metadata.uid || deletionTimestamp)
      throw new Error(`${owner.kind} ${owner.metadata.name} is gone`);
  }

  async #explain({ verb, kind, object }: Effect, error: unknown): Promise<unknown> {
    if (isConflict(error) || isAlreadyExists(error)) {
      // Reading it is quicker than waiting for a watch that has just been shown to lag.
      let current = await this.#client.get(kind, object.metadata);
      if (verb === 'create' && current && hasLostLabels(current, object))
        current = await this.#write({
          verb: 'patch',
          kind,
          object: current,
          patch: { metadata: { labels: object.metadata.labels } },
        });
      const isWatched = kind.apiVersion.startsWith(GROUP) || current?.metadata.labels?.[LABEL.managedBy] === MANAGER;
      if (current && !isWatched) return verb === 'create' ? new Refusal(inTheWay(current)) : error;
      if (current) this.#caches.remember(kind, current);
      return error;
    }
    if (verb === 'resize' && error instanceof ApiError && NO_SUCH_RESIZE.includes(error.code))
      return new Refusal(cannotResize(object));
    const isPassing = isNotFound(error) || (isTooManyRequests(error) && verb !== 'evict');
    if (!(error instanceof ApiError) || error.code >= 500 || isPassing) return error;
    return new Refusal(`Cannot ${VERBS[verb]} ${kind.kind} ${object.metadata.name}: ${error.message}`);
  }
}
