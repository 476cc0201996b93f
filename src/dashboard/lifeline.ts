/** Whether the API server answers, and an operator works. A watch that has stalled looks like one with no news. */
import { OPERATOR_NAME } from '../api/names.ts';
import { sleep, systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { listOf } from '../base/wording.ts';
import { probeClusters } from '../cli/target.ts';
import type { Client } from '../kube/client.ts';
import { leases } from '../kube/kinds.ts';
import type { Lease } from '../kube/objects.ts';
import { keyOf } from '../kube/objects.ts';
import type { Link } from './views.ts';
import { Watch } from './watch.ts';

const PROBE = { everyMs: 2000, timeoutMs: 4000 };
/** A standby takes over well within this. */
const UNRENEWED_MS = 10_000;
/** Until a renewal is seen, only the Lease's own time tells, and the clocks may differ. */
const SKEW_MS = 60_000;
const MAX_GAPS = 50;

export class Lifeline {
  gaps: Link['gaps'] = [];
  readonly #leases: Watch<Lease>;
  readonly #renewedAt = new Map<string, number>();
  #outage: string | undefined;

  constructor(client: Client, namespace: string | undefined, signal: AbortSignal) {
    this.#leases = new Watch({ client, kind: leases, fieldSelector: `metadata.name=${OPERATOR_NAME}` }, signal);
    this.#leases.cache.onChange((before, after) => {
      const isLongOver = !before && Date.now() - Date.parse(after?.spec?.renewTime ?? '') > SKEW_MS;
      if (after) this.#renewedAt.set(keyOf(after), isLongOver ? -Infinity : Date.now());
    });
    void this.#keepProbing(client.withTimeout(PROBE.timeoutMs), namespace, signal);
  }

  get outage(): string | undefined {
    return this.#outage;
  }

  get operatorAlarm(): string | undefined {
    const found = this.#leases.all;
    if (!found || this.#unrenewed.length < found.length) return undefined;
    return 'No operator works, so status is old and nothing fails over.';
  }

  /** An operator that was uninstalled leaves its Lease behind, so one of several is no alarm. */
  get note(): string | undefined {
    if (this.#leases.refusal) return 'You may not watch Leases, so this page cannot tell whether an operator works.';
    const idle = this.operatorAlarm ? [] : this.#unrenewed.map(({ metadata }) => metadata.namespace ?? '');
    return idle.length > 0
      ? `No operator works in ${listOf(idle)}. If that one serves Clusters, their status is old.`
      : undefined;
  }

  get #unrenewed(): Lease[] {
    // After an outage the watch takes a moment to resume.
    const heardSince = this.gaps.at(-1)?.until ?? -Infinity;
    return (this.#leases.all ?? []).filter(
      (lease) => Date.now() - Math.max(heardSince, this.#renewedAt.get(keyOf(lease)) ?? 0) > UNRENEWED_MS,
    );
  }

  async #keepProbing(client: Client, namespace: string | undefined, signal: AbortSignal): Promise<void> {
    let answeredAt = Date.now();
    while (!signal.aborted) {
      await sleep(systemClock, PROBE.everyMs, signal);
      const outage = await probeClusters(client, namespace).then(() => undefined, messageOf);
      const last = this.gaps.at(-1);
      if (outage !== undefined && this.#outage === undefined)
        this.gaps = [...this.gaps, { from: answeredAt }].slice(-MAX_GAPS);
      if (outage === undefined) answeredAt = Date.now();
      if (outage === undefined && last) last.until ??= answeredAt;
      this.#outage = outage;
    }
  }
}
