/** Has the engine's log stored as it fills. If it cannot be, the log is given up before the volume is full. */
import { sleep } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import { messageOf } from '../../base/logger.ts';
import type { Errands } from '../../protocol/courier.ts';
import type { Backlog } from '../driver.ts';
import type { Outfit } from './outfit.ts';

export type Shipment = Omit<Errands['archive']['terms'], 'lingerMs'>;

const LOOK_EVERY_MS = 500;
const LINGER_MS = 15_000;
/** By then the writer has usually stored it, and one look at the bucket settles it. */
const FOLLOWER_WAITS_MS = 3000;
const RETRY_MS = { first: 1000, last: 15_000 };
const BEHIND_AFTER_MS = { failing: 15_000, slow: 120_000 };
/** With the wait for a handover and the engine's stop, this fits into the pod's grace period. */
const LAST_SHIPMENT_MS = 10_000;
/** So that a backlog which hovers at a limit is one warning, and not many. */
const WARNS_FOR_MS = 30_000;
const KEPT = { shareOfVolume: 0.3, leastBytes: 48 * 2 ** 20 };

export class Archiver {
  readonly #outfit: Outfit;
  readonly #backlog: () => Promise<Backlog | undefined>;
  readonly #onResumed: () => void;
  #watch: AbortController | undefined;
  #shipment: Shipment | undefined;
  #run: { abort: AbortController; ended: Promise<void> } | undefined;
  #problem: string | undefined;
  #failures = 0;
  #retryAt = 0;
  #discardedAt = -Infinity;
  #crowdedAt = -Infinity;
  #hasShipped = false;
  #hasWritten = false;

  /** `onResumed` is told of the first file after a break, which may have left a gap. */
  constructor(outfit: Outfit, backlog: () => Promise<Backlog | undefined>, onResumed: () => void) {
    this.#outfit = outfit;
    this.#backlog = backlog;
    this.#onResumed = onResumed;
  }

  /** Without a shipment it only guards the volume. A courier that has other terms reads no further file. */
  follow(archives: boolean, shipment: Shipment | undefined): void {
    this.#hasWritten ||= shipment?.isWriter === true;
    if (!isSameJson(shipment, this.#shipment)) {
      this.#shipment = shipment;
      this.#run?.abort.abort();
      [this.#retryAt, this.#hasShipped] = [0, false];
    }
    if (archives && !this.#watch) void this.#keepWatch((this.#watch = new AbortController()).signal);
    if (archives || !this.#watch) return;
    this.#watch.abort();
    this.#watch = undefined;
    this.#outfit.report({ arrears: undefined });
  }

  /** For an engine that has stopped, and so has closed its last file. */
  async finish(): Promise<void> {
    const { clock } = this.#outfit;
    this.#watch?.abort();
    this.#run?.abort.abort();
    await this.#run?.ended;
    // One that has just handed over cannot know that its successor got as far as to store anything.
    if (!this.#shipment || !this.#hasWritten || !(await this.#backlog())) return;
    const { abort, ended } = this.#ship(this.#shipment, 0);
    await ended.finally(clock.after(LAST_SHIPMENT_MS, () => abort.abort()));
  }

  async #keepWatch(signal: AbortSignal): Promise<void> {
    const { clock, log } = this.#outfit;
    for (; !signal.aborted; await sleep(clock, LOOK_EVERY_MS, signal))
      await this.#look(signal).catch((error: unknown) => log.warn({ error: messageOf(error) }, 'cannot read the log'));
  }

  async #look(signal: AbortSignal): Promise<void> {
    const { clock, report } = this.#outfit;
    const backlog = await this.#backlog();
    const [shipment, ageMs] = [this.#shipment, backlog?.ageMs ?? 0];
    if (signal.aborted) return;
    const isDue = backlog && (shipment?.isWriter || ageMs >= FOLLOWER_WAITS_MS);
    if (shipment && isDue && !this.#run && clock.now() >= this.#retryAt) this.#ship(shipment, LINGER_MS);
    if (backlog) await this.#guardVolume(backlog);

    const problem = this.#problem;
    const isRecent = (time: number): boolean => clock.now() - time < WARNS_FOR_MS;
    const isFailing = problem !== undefined && ageMs > BEHIND_AFTER_MS.failing;
    const isSlow = shipment?.isWriter !== false && (isRecent(this.#crowdedAt) || ageMs > BEHIND_AFTER_MS.slow);
    report({ arrears: isFailing || isSlow ? { problem, isDiscarding: isRecent(this.#discardedAt) } : undefined });
  }

  async #guardVolume(backlog: Backlog): Promise<void> {
    const { measure, clock, log } = this.#outfit;
    const { usedBytes, freeBytes } = measure();
    const room = Math.min(KEPT.shareOfVolume * (usedBytes + freeBytes), (freeBytes + backlog.bytes) / 2);
    const keptBytes = Math.max(KEPT.leastBytes, room);
    if (backlog.bytes > keptBytes / 2) this.#crowdedAt = clock.now();
    if (backlog.bytes <= keptBytes) return;
    if (clock.now() - this.#discardedAt >= WARNS_FOR_MS)
      log.error({ keptBytes }, 'giving up log that is not archived, or the volume would fill');
    [this.#discardedAt, this.#hasShipped] = [clock.now(), false];
    await backlog.discardAllBut(keptBytes);
  }

  #ship(shipment: Shipment, lingerMs: number): { abort: AbortController; ended: Promise<void> } {
    const { courier, clock, log } = this.#outfit;
    const abort = new AbortController();
    const ended = courier('archive', { ...shipment, lingerMs }, abort.signal, () => this.#shipped())
      .then(
        () => {},
        (error: unknown) => {
          if (abort.signal.aborted) return;
          if (messageOf(error) !== this.#problem) log.warn({ error: messageOf(error) }, 'cannot archive the log');
          this.#problem = messageOf(error);
          this.#retryAt = clock.now() + Math.min(RETRY_MS.last, RETRY_MS.first * 2 ** this.#failures++);
        },
      )
      .finally(() => (this.#run = undefined));
    return (this.#run = { abort, ended });
  }

  #shipped(): void {
    if (!this.#hasShipped) this.#onResumed();
    [this.#problem, this.#failures, this.#hasShipped] = [undefined, 0, true];
  }
}
