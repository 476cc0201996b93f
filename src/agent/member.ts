import type { LeaderRecord } from '../api/record.ts';
import { followsSource, isHalt } from '../api/record.ts';
import type { Cancel, Clock } from '../base/clock.ts';
import type { Logger } from '../base/logger.ts';
import { messageOf } from '../base/logger.ts';
import { compareRecords } from '../protocol/lineage.ts';
import type { Order, ToAgent } from '../protocol/messages.ts';
import { HANDOVER_ON_EXIT_MS } from '../protocol/pod-layout.ts';
import type { Replication } from '../protocol/replication.ts';
import { Keeper } from './backups/keeper.ts';
import type { Means } from './backups/outfit.ts';
import type { Driver } from './driver.ts';
import { Duty } from './duty.ts';
import { ObservationFeed } from './observation-feed.ts';
import type { Volume } from './volume.ts';

const PREPARED_FOR_MS = 10_000;
/** A leader that was just promoted has no followers for a moment. */
const FOLLOWERS_ATTACH_MS = 2000;

export interface MemberOptions {
  name: string;
  podUid: string;
  driver: Driver;
  volume: Volume;
  clock: Clock;
  log: Logger;
  backups?: Means;
}

const isSameDuty = (a: Order, b: Order): boolean =>
  a.record.epoch === b.record.epoch && a.record.leader === b.record.leader && !a.source === !b.source;

/** Accepts or refuses orders, and runs the duty of the latest. With no operator it resumes the stored one. */
export class Member {
  readonly feed: ObservationFeed;
  readonly #options: MemberOptions;
  readonly #keeper: Keeper | undefined;
  readonly #lifetime = new AbortController();
  #order: Order | undefined;
  #duty: Duty | undefined;
  /** Settles when every duty so far has ended. Only one at a time may use the driver. */
  #finished: Promise<void> = Promise.resolve();
  #isPreparing = false;
  #cancelPrepared: Cancel | undefined;

  constructor(options: MemberOptions) {
    const { podUid, driver, volume, clock } = options;
    const { volumeId, data, order } = volume.state;
    this.#options = options;
    this.feed = ObservationFeed.of(clock, { podUid, volumeId, data, record: order?.record });
    this.#keeper = options.backups && new Keeper({ ...options, feed: this.feed }, options.backups);
    driver.onExit((exit) => this.#duty?.engineExited(exit));
    // Under another id, so that the operator sends what was not stored.
    if (order) this.#obey({ ...order, id: 'resumed' });
  }

  receive(message: ToAgent): void {
    if (this.#lifetime.signal.aborted) return;
    if (message.type === 'prepare' && message.epoch === this.#order?.record.epoch) void this.#prepare();
    if (message.type !== 'obey') return;
    const refusal = this.#refusalOf(message.order.record);
    if (refusal === undefined) this.#obey(message.order);
    else this.#options.log.warn({ epoch: message.order.record.epoch, refusal }, 'refused an order');
  }

  replication(): Replication {
    const { driver } = this.#options;
    const bytes = (position: bigint): string => String(driver.bytesAt?.(position) ?? position);
    const probe = this.#duty?.latestProbe;
    const { seal } = this.feed.current;
    const own = seal ? BigInt(seal.position) : probe?.position;
    const followers = probe?.role === 'leader' ? probe.followers : undefined;
    const ofSource = probe?.role === 'standby' ? probe.sourcePosition : undefined;
    return {
      unit: 'bytes',
      sourcePosition: ofSource === undefined ? undefined : bytes(ofSource),
      position: own === undefined ? undefined : bytes(own),
      followers: followers?.map(({ name, position }) => ({ name, position: bytes(position) })),
    };
  }

  patienceMs(): number {
    const { record, data, followers } = this.feed.current;
    if (!record || data !== 'intact' || Object.keys(record.volumes).length === 1) return 0;
    if (record.leader === undefined) return isHalt(record.change) || followsSource(record) ? 0 : HANDOVER_ON_EXIT_MS;
    if (record.leader !== this.#options.name) return 0;
    return followers.length > 0 ? HANDOVER_ON_EXIT_MS : FOLLOWERS_ATTACH_MS;
  }

  async stop(): Promise<void> {
    this.#lifetime.abort();
    this.#cancelPrepared?.();
    this.#duty?.end();
    this.#keeper?.dismiss();
    await this.#finished;
    await this.#options.driver.stop();
    await this.#keeper?.finish();
  }

  #refusalOf(record: LeaderRecord): string | undefined {
    const { name, volume } = this.#options;
    const current = this.#order?.record;
    if (volume.state.data === 'foreign') return 'the volume holds data that Baton did not make';
    if (record.volumes[name] !== volume.state.volumeId) return 'it is for another volume';
    if (current && current.datasetId !== record.datasetId) return 'it is for another dataset';
    if (current && compareRecords(record, current) < 0) return 'it is older than the last';
    return undefined;
  }

  #obey(order: Order): void {
    const previous = this.#order;
    this.#order = order;
    this.#keeper?.follow(order);
    if (previous && isSameDuty(previous, order)) this.#duty?.amend(order);
    else {
      this.#duty?.end();
      const duty = new Duty({ ...this.#options, feed: this.feed, keeper: this.#keeper }, order);
      this.#duty = duty;
      this.#finished = this.#finished.then(() => duty.run());
    }
    this.feed.update({ orderId: order.id });
  }

  async #prepare(): Promise<void> {
    const { driver, clock, log } = this.#options;
    const { state, prepared } = this.feed.current;
    if (this.#isPreparing || prepared || state === 'changing') return;
    this.#isPreparing = true;
    // Preparing only shortens the pause, so a handover goes ahead without it.
    await driver.prepareHandover(this.#lifetime.signal).catch((error: unknown) => {
      log.warn({ error: messageOf(error) }, 'could not prepare for the handover');
    });
    this.#isPreparing = false;
    this.#cancelPrepared?.();
    if (this.#lifetime.signal.aborted) return;
    this.#cancelPrepared = clock.after(PREPARED_FOR_MS, () => this.feed.update({ prepared: false }));
    this.feed.update({ prepared: true });
  }
}
