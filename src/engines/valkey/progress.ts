/**
 * Turns Valkey's offsets into positions that can be compared between members, across restarts.
 *
 * A position is the epoch whose leader wrote the data's last byte, followed by 18 digits of offset. Offsets begin
 * again after a crash, but a crashed member leads others only in a new epoch, so positions never go back.
 * Until it leads a new epoch or is copied, such a member has only its bookmark, which is a floor.
 */
import type { Bookmark, DataDirectory } from './data-directory.ts';
import type { Info } from './info.ts';

const EPOCH_SPAN = 10n ** 18n;
/** Each bookmark is this old when it is written, so that Valkey has synced what it stands for. */
const BOOKMARK_EVERY_MS = 2000;

export const offsetOf = (position: bigint): bigint => position % EPOCH_SPAN;

/** The leader that the server is, or may be fed by. */
export interface Feeder {
  epoch: number;
  /** The position that a leader other than this member began from. */
  start?: bigint;
}

type Store = Pick<DataDirectory, 'writeBookmark'>;

export class Progress {
  readonly #store: Store;
  #position: bigint;
  #stored: bigint;
  #isExact: boolean;
  #streamId: string;
  #feeder: Feeder | undefined;
  #due: { bookmark: Bookmark; at: number } | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  /** For a server that has just loaded its data. */
  constructor(store: Store, bookmark: Bookmark, { streamId, offset }: Info) {
    this.#store = store;
    this.#position = this.#stored = bookmark.position;
    this.#isExact = bookmark.streamId === streamId && offsetOf(bookmark.position) === offset;
    this.#streamId = streamId;
  }

  get position(): bigint {
    return this.#position;
  }

  get isExact(): boolean {
    return this.#isExact;
  }

  /** Call it only when the last feeder can add nothing that was not yet observed. */
  expect(feeder: Feeder): void {
    this.#feeder = feeder;
  }

  /** A server takes a new stream id when it is promoted, and its leader's when it begins to be fed. */
  observe({ streamId, previousStreamId, offset, primarySilentSeconds }: Info): void {
    let base = this.#position - offsetOf(this.#position);
    const isFed = streamId !== this.#streamId || (!this.#isExact && primarySilentSeconds !== undefined);
    if (isFed && this.#feeder) {
      const { epoch, start = 0n } = this.#feeder;
      const isOnEarlierWrites = previousStreamId === this.#streamId && offset < start % EPOCH_SPAN;
      const resumesAfterCrash =
        !this.#isExact && this.#feeder.start === undefined && base === BigInt(epoch) * EPOCH_SPAN;
      if (!isOnEarlierWrites && !resumesAfterCrash) {
        base = BigInt(epoch) * EPOCH_SPAN;
        this.#streamId = streamId;
        this.#isExact = true;
      }
    }
    if (this.#isExact) this.#position = base + offset;
  }

  /** One that fails, as on a full disk, only leaves the floor lower. */
  bookmarkIfDue(now: number): void {
    const due = this.#due;
    if (!this.#isExact || (due && now < due.at)) return;
    this.#due = { bookmark: this.#bookmark(), at: Infinity };
    const next = this.#due;
    const written = due && due.bookmark.position !== this.#stored ? this.#write(due.bookmark) : Promise.resolve();
    void written.catch(() => {}).then(() => (next.at = now + BOOKMARK_EVERY_MS));
  }

  bookmarkNow(): Promise<void> {
    this.#due = undefined;
    return this.#write(this.#bookmark());
  }

  /** Resolves when no bookmark is being written. */
  async settled(): Promise<void> {
    await this.#writing;
  }

  #bookmark(): Bookmark {
    return { position: this.#position, streamId: this.#streamId };
  }

  #write(bookmark: Bookmark): Promise<void> {
    const written = this.#writing.then(() => this.#store.writeBookmark(bookmark));
    this.#writing = written.then(() => (this.#stored = bookmark.position)).catch(() => {});
    return written;
  }
}
