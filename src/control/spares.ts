import type { Clock } from '../base/clock.ts';
import type { Cache } from '../kube/cache.ts';
import type { Secret } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';

/** Time to lift a quota or a policy that keeps a Secret from being put back. */
const KEPT_MS = 3_600_000;

/** The last whole version of each Secret that was deleted or damaged while this process watched. */
export class Spares {
  readonly #kept = new Map<string, Secret>();

  constructor(secrets: Cache<Secret>, clock: Clock, isWhole: (secret: Secret) => boolean) {
    secrets.onChange((before, after) => {
      if (after && isWhole(after)) this.#kept.delete(keyOf(after));
      else if (before && isWhole(before)) {
        this.#kept.set(keyOf(before), before);
        clock.after(KEPT_MS, () => this.#kept.get(keyOf(before)) === before && this.#kept.delete(keyOf(before)));
      }
    });
  }

  get(namespace: string | undefined, name: string): Secret | undefined {
    return this.#kept.get(`${namespace}/${name}`);
  }
}
