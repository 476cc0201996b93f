/**
 * Every member keeps each segment until it has seen that segment in the bucket. So whoever leads next still has what its
 * predecessor had not stored. A leader that was copied afresh lacks some, and a follower then stores those.
 */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ifThere } from '../../../agent/files.ts';
import { sleep, systemClock } from '../../../base/clock.ts';
import { unpacked } from '../../../courier/download.ts';
import { spent } from '../../../courier/garbage.ts';
import type { Shipping } from '../../../courier/method.ts';
import { compressed } from '../../../courier/zstandard.ts';
import { markDone, markedFiles } from '../backlog.ts';
import { SEGMENT_BYTES } from '../wal.ts';
import type { Segment } from './segments.ts';
import {
  historyName,
  segmentName,
  segmentNamed,
  startOf,
  storedName,
  storedSegment,
  timelineOfSegments,
} from './segments.ts';

const LOOK_EVERY_MS = { writer: 200, follower: 2000 };
/** Where a segment's first page says which position it is for. */
const PAGE_ADDRESS_OFFSET = 8;

export class Shipper {
  readonly #shipping: Shipping;
  readonly #dataDirectory: string;
  readonly #epoch: number;
  readonly #histories = new Set<number>();

  constructor(shipping: Shipping) {
    this.#shipping = shipping;
    this.#dataDirectory = shipping.context.dataDirectory;
    this.#epoch = shipping.lineage.at(-1)?.epoch ?? 0;
  }

  async run(): Promise<void> {
    const { isWriter, lingerMs, signal } = this.#shipping;
    for (let busyAt = performance.now(); !signal.aborted;) {
      const { waiting, newest } = await this.#waiting();
      if (waiting.length > 0) {
        await this.#settle(waiting, newest);
        if (lingerMs === 0) return;
        busyAt = performance.now();
      } else if (performance.now() - busyAt >= lingerMs) return;
      if (waiting.length === 0 || !isWriter)
        await sleep(systemClock, LOOK_EVERY_MS[isWriter ? 'writer' : 'follower'], signal);
    }
  }

  /** Lets go of the files that no recovery reads. The history is read last, since it comes before its segments. */
  async #waiting(): Promise<{ waiting: Segment[]; newest: number }> {
    const marked = await markedFiles(this.#dataDirectory);
    const ready = marked.filter(({ isReady }) => isReady);
    if (ready.length === 0) return { waiting: [], newest: 0 };
    const latest = (await readdir(this.#path(''))).toSorted().findLast((name) => /^\w{8}\.history$/.test(name));
    const timelineOf = timelineOfSegments(
      parseInt(latest ?? '1', 16),
      latest ? await readFile(this.#path(latest), 'utf8') : '',
    );
    const waiting: Segment[] = [];
    for (const { name } of ready) {
      const segment = segmentNamed(name);
      if (segment && segment.timeline === timelineOf(segment.index)) waiting.push(segment);
      else await markDone(this.#dataDirectory, name);
    }
    return { waiting, newest: marked.reduce((most, { name }) => Math.max(most, segmentNamed(name)?.index ?? 0), 0) };
  }

  /** Strictly in order, so that a writer which dies leaves no hole at the end. */
  async #settle(waiting: Segment[], newest: number): Promise<void> {
    const { isWriter, lingerMs, signal, onShipped } = this.#shipping;
    const { held, writersLast } = await this.#inBucket(waiting);
    for (const segment of waiting) {
      const name = segmentName(segment);
      // A follower's newest segment can be marked although its stream broke off inside it.
      const isPassedOver = segment.index < writersLast && segment.index < newest;
      const isLastChance = lingerMs === 0 && this.#isInherited(segment);
      if (signal.aborted || !(held.has(name) || isWriter || isPassedOver || isLastChance)) continue;
      if (!held.has(name)) await this.#store(segment);
      await markDone(this.#dataDirectory, name);
      onShipped(name);
    }
  }

  /** A copy counts if the epoch that stored it had not been succeeded by the end of that segment. */
  async #inBucket([first]: Segment[]): Promise<{ held: Set<string>; writersLast: number }> {
    const { logFolder, lineage, isWriter } = this.#shipping;
    const found = { held: new Set<string>(), writersLast: -1 };
    if (!first || (isWriter && !this.#isInherited(first))) return found;
    for await (const { name } of logFolder.files(segmentName(first))) {
      const stored = storedSegment(name);
      const place = lineage.findIndex(({ epoch }) => epoch === stored?.epoch);
      const successor = lineage[place + 1];
      if (!stored || place < 0 || (successor && startOf(stored.index + 1) > BigInt(successor.start))) continue;
      found.held.add(segmentName(stored));
      if (!successor) found.writersLast = Math.max(found.writersLast, stored.index);
    }
    return found;
  }

  async #store(segment: Segment): Promise<void> {
    const { timeline, index } = segment;
    const name = segmentName(segment);
    const bytes = await ifThere(readFile(this.#path(name)));
    // PostgreSQL also marks files that it had only set aside for reuse.
    if (bytes?.length !== Number(SEGMENT_BYTES) || bytes.readBigUInt64LE(PAGE_ADDRESS_OFFSET) !== startOf(index))
      return;
    await this.#shipping.prepare();
    if (timeline > 1 && !this.#histories.has(timeline)) {
      await this.#create(historyName(timeline), await readFile(this.#path(historyName(timeline))));
      this.#histories.add(timeline);
    }
    await this.#create(name, bytes);
    spent(bytes.length, 'all');
  }

  async #create(name: string, bytes: Buffer): Promise<void> {
    const { logFolder } = this.#shipping;
    const stored = storedName(name, this.#epoch);
    if (await logFolder.create(stored, await compressed(bytes))) return;
    const url = logFolder.url + stored;
    const there = await buffer(unpacked(logFolder.stream(stored), url, bytes.length));
    if (!there.equals(bytes))
      throw new Error(`${url} exists, with other contents: another server writes to this folder`);
  }

  /** It was finished before this epoch began. */
  #isInherited({ index }: Segment): boolean {
    return startOf(index + 1) <= BigInt(this.#shipping.lineage.at(-1)?.start ?? 0);
  }

  #path(name: string): string {
    return join(this.#dataDirectory, 'pg_wal', name);
  }
}
