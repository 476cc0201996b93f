import type { RecoveredFrom } from '../../api/repository.ts';
import { sleep } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import type { RecoveryOrder } from '../../protocol/backups.ts';
import type { Assignment } from '../../protocol/messages.ts';
import type { Outfit } from './outfit.ts';

const RETRY_MS = { first: 5000, last: 600_000 };
const HELD_MS = 60_000;

/** Fills the data directory from a backup. It tries until it has, since nothing else may start in its place. */
export class Recoverer {
  readonly #outfit: Outfit;
  #order: RecoveryOrder | undefined;
  #assignment: Assignment | undefined;
  #attempt: AbortController | undefined;
  #pause: AbortController | undefined;

  constructor(outfit: Outfit) {
    this.#outfit = outfit;
  }

  /** Other data is wanted at once. New keys only end a pause, since the old ones may be doing their work. */
  follow(order: RecoveryOrder | undefined, assignment: Assignment | undefined): void {
    if (order?.id !== this.#order?.id) this.#attempt?.abort();
    if (!isSameJson(order, this.#order)) this.#pause?.abort();
    [this.#order, this.#assignment] = [order, assignment];
  }

  async run(outer: AbortSignal): Promise<RecoveredFrom> {
    const { clock, log, report } = this.#outfit;
    let last: { id: string; failure: string; count: number } | undefined;
    for (; ; outer.throwIfAborted()) {
      const { id, request, startsEmpty } = this.#order ?? { id: '', startsEmpty: true };
      const [attempt, pause] = [(this.#attempt = new AbortController()), (this.#pause = new AbortController())];
      const signal = AbortSignal.any([outer, attempt.signal]);
      if (last?.id !== id) last = undefined;
      let pauseMs = HELD_MS;
      report({ recovery: { id, failure: last?.failure } });
      if (request ?? startsEmpty) {
        const since = clock.now();
        const outcome = await this.#outfit
          .courier('recover', { request, assignment: this.#assignment }, signal, ({ step }) =>
            report({ recovery: { id, step, failure: last?.failure } }),
          )
          .catch(messageOf);
        if (signal.aborted) continue;
        if (typeof outcome !== 'string') {
          log.info({ ...outcome, tookMs: Math.round(clock.now() - since) }, 'the recovery has ended');
          return outcome;
        }
        log.error({ error: outcome }, 'the recovery failed');
        last = { id, failure: outcome, count: (last?.count ?? 0) + 1 };
        report({ recovery: { id, failure: outcome } });
        // A corrupt backup is not downloaded again and again.
        pauseMs = Math.min(RETRY_MS.last, RETRY_MS.first * 2 ** (last.count - 1)) + (clock.now() - since) * last.count;
      }
      await sleep(clock, pauseMs, AbortSignal.any([outer, pause.signal]));
    }
  }
}
