import { keyringName, memberHost } from '../api/names.ts';
import type { Clock } from '../base/clock.ts';
import type { Turns } from '../base/turns.ts';
import type { Caches } from '../control/caches.ts';
import type { Pod } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import type { ToAgent } from '../protocol/messages.ts';
import { isPodReady } from './facts.ts';
import { readingOf } from './keyring/contents.ts';
import type { Dial } from './link.ts';
import { Link } from './link.ts';
import { policyOf } from './policy.ts';
import type { Hearing } from './snapshot.ts';
import { UNHEARD } from './snapshot.ts';
import { keyringOwnerOf } from './tiers/relatives.ts';

/**
 * A handshake takes milliseconds of CPU. Thousands at once would all miss their deadlines together, and so would the
 * Lease. Dead addresses use up their whole turns, and so are tried 80 times a second in all.
 */
export const DIALLING = { atOnce: 16, turnMs: 200 };

export interface LinksOptions {
  caches: Caches;
  dial: Dial;
  dialling: Turns;
  clock: Clock;
  onChange: (setKey: string) => void;
}

/** A link to every pod that has an address. A standby keeps them too, so that it can act the moment it takes over. */
export class Links {
  readonly #options: LinksOptions;
  readonly #bySet = new Map<string, Map<string, Link>>();

  constructor(options: LinksOptions) {
    this.#options = options;
  }

  hear(setKey: string, pod: Pod): Hearing {
    return this.#linkTo(setKey, pod)?.hearing ?? UNHEARD;
  }

  send(setKey: string, pod: Pod, message: ToAgent): void {
    this.#linkTo(setKey, pod)?.send(message);
  }

  /** Opens and closes links to match the caches. */
  sync(setKey: string): void {
    const before = this.#bySet.get(setKey) ?? new Map<string, Link>();
    const after = this.#linksFor(setKey, before);
    for (const [uid, link] of before) if (after.get(uid) !== link) link.close();
    if (after.size > 0) this.#bySet.set(setKey, after);
    else this.#bySet.delete(setKey);
    // Readiness proves nothing, but it is all that tells a new operator where to look first.
    if (this.#options.caches.pods.indexed(setKey).every(isPodReady)) return;
    for (const link of after.values()) if (link.hearing.contact !== 'silent') link.hurry();
  }

  close(): void {
    for (const links of this.#bySet.values()) for (const link of links.values()) link.close();
    this.#bySet.clear();
  }

  #linkTo(setKey: string, pod: Pod): Link | undefined {
    return this.#bySet.get(setKey)?.get(pod.metadata.uid ?? '');
  }

  #linksFor(setKey: string, existing: Map<string, Link>): Map<string, Link> {
    const { caches, dial, dialling: turns, clock, onChange } = this.#options;
    const links = new Map<string, Link>();
    const set = caches.memberSets.get(setKey);
    if (!set) return links;
    const { namespace = '' } = set.metadata;
    const name = keyringOwnerOf(set);
    const { detectionMs } = policyOf(set);
    const keyring = caches.secrets.get(`${namespace}/${keyringName(name)}`);
    const credentials = keyring && readingOf(keyring).credentials;
    for (const pod of caches.pods.indexed(setKey)) {
      const podUid = pod.metadata.uid ?? '';
      const ip = pod.status?.podIP;
      if (!ip || !isControlledBy(pod, set)) continue;
      const link = existing.get(podUid);
      if (link?.options.address.ip === ip) {
        // Its connection stays, whatever became of the keyring that opened it.
        link.options.address.credentials = credentials ?? link.options.address.credentials;
        link.options.detectionMs = detectionMs;
        links.set(podUid, link);
      } else if (credentials) {
        const address = { ip, host: memberHost(pod.metadata.name, name, namespace), credentials };
        links.set(
          podUid,
          new Link({ podUid, address, detectionMs, dial, turns, clock, onChange: () => onChange(setKey) }),
        );
      }
    }
    return links;
  }
}
