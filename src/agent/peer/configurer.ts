import { messageOf } from '../../base/logger.ts';
import type { Assignment } from '../../protocol/messages.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { PeerDriver } from './driver.ts';

export interface ConfigurerOptions {
  driver: PeerDriver;
  feed: ObservationFeed;
  assignment: () => Assignment | undefined;
}

/** Puts each assignment's settings in force, beside the probes, and reports what the engine made of them. */
export class Configurer {
  readonly #options: ConfigurerOptions;
  readonly #onFirst: () => void;
  /** `life` is the signal of one run of the engine. */
  #inForce: { life: AbortSignal; assignment: Assignment; volumeBytes?: number } | undefined;
  #isBusy = false;

  constructor(options: ConfigurerOptions, onFirst: () => void) {
    this.#options = options;
    this.#onFirst = onFirst;
  }

  /** For an engine that has just answered a probe. Gives whether it has been configured since it started. */
  keepUp(life: AbortSignal): boolean {
    const assignment = this.#options.assignment();
    if (!this.#options.driver.configure || !assignment) return true;
    const isConfigured = this.#inForce?.life === life;
    const isSame =
      this.#inForce?.assignment === assignment && this.#inForce.volumeBytes === this.#options.feed.current.volumeBytes;
    if (!this.#isBusy && !(isConfigured && isSame)) {
      this.#isBusy = true;
      void this.#configure(assignment, life).finally(() => (this.#isBusy = false));
    }
    return isConfigured;
  }

  async #configure(assignment: Assignment, life: AbortSignal): Promise<void> {
    const { driver, feed } = this.#options;
    const { volumeBytes } = feed.current;
    const verdict = await driver.configure?.(life).catch(messageOf);
    if (life.aborted || verdict === undefined) return;
    if (typeof verdict === 'string') return feed.update({ configurationProblem: verdict });
    const isFirst = this.#inForce?.life !== life;
    this.#inForce = { life, assignment, volumeBytes };
    feed.update({
      generation: assignment.generation,
      documentsVersion: assignment.documentsVersion ?? feed.current.documentsVersion,
      configurationProblem: undefined,
      rejectedParameters: verdict.rejection,
      needsRestart: verdict.needsRestart === true,
    });
    if (isFirst) this.#onFirst();
  }
}
