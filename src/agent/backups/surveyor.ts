import { sleep } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import type { Outfit, Placed } from './outfit.ts';

const AGAIN_MS = { usually: 3_600_000, afterTrouble: 30_000 };

/** Reads the bucket for status and removes what has expired: at each new order, and every hour. */
export class Surveyor {
  readonly #outfit: Outfit;
  #order: Omit<Placed, 'job'> | undefined;
  #run: AbortController | undefined;

  constructor(outfit: Outfit) {
    this.#outfit = outfit;
  }

  follow(placed: Placed | undefined): void {
    const order = placed?.survey && { ...placed, job: undefined };
    if (isSameJson(order, this.#order)) return;
    this.#order = order;
    if (!order) this.#outfit.report({ survey: undefined });
    this.restart();
  }

  restart(): void {
    this.#run?.abort();
    this.#run = new AbortController();
    if (this.#order) void this.#keepSurveying(this.#order, this.#run.signal);
  }

  async #keepSurveying({ survey, ...destination }: Omit<Placed, 'job'>, signal: AbortSignal): Promise<void> {
    const { courier, volume, clock, report } = this.#outfit;
    while (survey && !signal.aborted) {
      const { id, retentionSeconds } = survey;
      const terms = { ...destination, lineage: volume.state.lineage, retentionSeconds };
      const found = await courier('survey', terms, signal).catch(messageOf);
      if (signal.aborted) return;
      report({ survey: typeof found === 'string' ? { id, problem: found } : { id, holdings: found } });
      const isWell = typeof found !== 'string' && found.gap === undefined;
      await sleep(clock, isWell ? AGAIN_MS.usually : AGAIN_MS.afterTrouble, signal);
    }
  }
}
