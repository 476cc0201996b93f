import { clip, screenWidth } from './text.ts';

const CSI = '\u001b[';
const [HIDE_CURSOR, SHOW_CURSOR, NO_WRAP, WRAP, ERASE_BELOW] = ['?25l', '?25h', '?7l', '?7h', 'J'].map(
  (code) => CSI + code,
);
const FRAME_MS = 100;

/**
 * A block of lines that is redrawn in place. Between frames the cursor rests at the block's top. So no frame has to
 * know how many rows the last one takes, which a resize changes in some terminals and not in others.
 */
export class Screen {
  readonly #render: (width: number) => string[];
  readonly #timer = setInterval(() => this.#draw(), FRAME_MS);
  #shown = '';

  constructor(render: (width: number) => string[]) {
    this.#render = render;
    process.on('SIGTSTP', this.#suspend);
    process.stdout.on('resize', this.#forget);
  }

  /** Leaves the last frame, whole, with the cursor below it. */
  close(): void {
    clearInterval(this.#timer);
    process.off('SIGTSTP', this.#suspend);
    process.stdout.off('resize', this.#forget);
    this.#settle();
  }

  readonly #forget = (): void => {
    this.#shown = '';
  };

  readonly #suspend = (): void => {
    this.#settle();
    this.#forget();
    process.kill(process.pid, 'SIGSTOP');
  };

  #lines(): string[] {
    const width = screenWidth();
    return this.#render(width).map((line) => clip(line, width));
  }

  #settle(): void {
    process.stdout.write(
      `\r ${ERASE_BELOW}\r${this.#lines()
        .map((line) => `${line}\n`)
        .join('')}${SHOW_CURSOR}`,
    );
  }

  #draw(): void {
    const height = Math.max(2, (process.stdout.rows || 24) - 1);
    const all = this.#lines();
    const lines =
      all.length > height ? [...all.slice(0, height - 1), `… and ${all.length - height + 1} more lines`] : all;
    const back = lines.length > 1 ? `${CSI}${lines.length - 1}A` : '';
    // Erasing from a screen's very first cell makes some terminals keep the old frame in their history.
    const frame = `${HIDE_CURSOR}${NO_WRAP}\r ${ERASE_BELOW}\r${lines.join('\n')}${back}\r${WRAP}`;
    if (frame !== this.#shown) process.stdout.write(frame);
    this.#shown = frame;
  }
}
