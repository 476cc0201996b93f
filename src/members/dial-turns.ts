import type { Cancel, Clock } from '../base/clock.ts';

const AT_ONCE = 16;
/** A dead address answers nothing, and so costs nothing to wait for. */
const TURN_MS = 200;

export interface Turn {
  /** Puts it before those that nobody hurries. */
  hurry(): void;
  /** Gives up its turn, or its place in the line. */
  end(): void;
}

/**
 * A handshake takes milliseconds of CPU. Thousands at once would all miss their deadlines together, and so would the
 * Lease. So links take turns at dialling.
 */
export class DialTurns {
  readonly #clock: Clock;
  /** In the order in which they are served. */
  readonly #lines = { hurried: new Set<() => void>(), usual: new Set<() => void>(), silent: new Set<() => void>() };
  readonly #dialling = new Map<() => void, Cancel>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Each call needs a function of its own. */
  take(dial: () => void, wasSilent: boolean): Turn {
    const line = this.#lines[wasSilent ? 'silent' : 'usual'];
    line.add(dial);
    this.#admit();
    return {
      hurry: () => {
        if (line.delete(dial)) this.#lines.hurried.add(dial);
      },
      end: () => this.#end(dial),
    };
  }

  #end(dial: () => void): void {
    this.#dialling.get(dial)?.();
    for (const place of [this.#dialling, ...Object.values(this.#lines)]) place.delete(dial);
    this.#admit();
  }

  #admit(): void {
    for (const line of Object.values(this.#lines)) {
      for (const dial of line) {
        if (this.#dialling.size >= AT_ONCE) return;
        line.delete(dial);
        this.#dialling.set(
          dial,
          this.#clock.after(TURN_MS, () => this.#end(dial)),
        );
        dial();
      }
    }
  }
}
