import { keyringName, memberHost } from '../api/names.ts';
import type { Clock } from '../base/clock.ts';
import { Turns } from '../base/turns.ts';
import type { Caches } from '../control/caches.ts';
import type { Pod, Secret } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import type { ToAgent } from '../protocol/messages.ts';
import { isPodReady } from './facts.ts';
import { operatorCredentialsIn } from './keyring.ts';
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
const DIALLING = { atOnce: 16, turnMs: 200 };

export interface LinksOptions {
  caches: Caches;
  dial: Dial;
  clock: Clock;
  onChange: (setKey: string) => void;
}

interface Entry {
  link: Link;
  keyring: Secret;
}

/** A link to every pod that has an address. A standby keeps them too, so that it can act the moment it takes over. */
export class Links {
  readonly #options: LinksOptions;
  readonly #turns: Turns;
  readonly #bySet = new Map<string, Map<string, Entry>>();

  constructor(options: LinksOptions) {
    this.#options = options;
    this.#turns = new Turns(options.clock, DIALLING);
  }

  hear(setKey: string, pod: Pod): Hearing {
    return this.#linkTo(setKey, pod)?.hearing ?? UNHEARD;
  }

  send(setKey: string, pod: Pod, message: ToAgent): void {
    this.#linkTo(setKey, pod)?.send(message);
  }

  /** Opens and closes links to match the caches. */
  sync(setKey: string): void {
    const before = this.#bySet.get(setKey) ?? new Map<string, Entry>();
    const after = this.#entriesFor(setKey, before);
    for (const [uid, entry] of before) if (after.get(uid) !== entry) entry.link.close();
    if (after.size > 0) this.#bySet.set(setKey, after);
    else this.#bySet.delete(setKey);
    // Readiness proves nothing, but it is all that tells a new operator where to look first.
    if (this.#options.caches.pods.indexed(setKey).every(isPodReady)) return;
    for (const { link } of after.values()) if (link.hearing.contact !== 'silent') link.hurry();
  }

  close(): void {
    for (const entries of this.#bySet.values()) for (const { link } of entries.values()) link.close();
    this.#bySet.clear();
  }

  #linkTo(setKey: string, pod: Pod): Link | undefined {
    return this.#bySet.get(setKey)?.get(pod.metadata.uid ?? '')?.link;
  }

  #entriesFor(setKey: string, existing: Map<string, Entry>): Map<string, Entry> {
    const { caches, dial, clock, onChange } = this.#options;
    const entries = new Map<string, Entry>();
    const set = caches.memberSets.get(setKey);
    if (!set) return entries;
    const { namespace = '' } = set.metadata;
    const name = keyringOwnerOf(set);
    const { detectionMs } = policyOf(set);
    const keyring = caches.secrets.get(`${namespace}/${keyringName(name)}`);
    for (const pod of caches.pods.indexed(setKey)) {
      const podUid = pod.metadata.uid ?? '';
      const ip = pod.status?.podIP;
      if (!ip || !isControlledBy(pod, set)) continue;
      const entry = existing.get(podUid);
      // A link that works is kept, whatever became of the keyring that opened it.
      const hasUsableKey = entry?.keyring === keyring || entry?.link.hearing.contact === 'heard';
      if (entry && entry.link.options.address.ip === ip && hasUsableKey) {
        entry.link.options.detectionMs = detectionMs;
        entries.set(podUid, entry);
      } else if (keyring) {
        const address = {
          ip,
          host: memberHost(pod.metadata.name, name, namespace),
          credentials: operatorCredentialsIn(keyring),
        };
        const turns = this.#turns;
        const link = new Link({ podUid, address, detectionMs, dial, turns, clock, onChange: () => onChange(setKey) });
        entries.set(podUid, { link, keyring });
      }
    }
    return entries;
  }
}
