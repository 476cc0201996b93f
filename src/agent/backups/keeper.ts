/** A member's part in backups. It runs beside the member's duty, so nothing that a bucket does can hold that up. */
import type { RecoveredFrom } from '../../api/repository.ts';
import type { Clock } from '../../base/clock.ts';
import { isSameJson } from '../../base/json.ts';
import type { Logger } from '../../base/logger.ts';
import { messageOf } from '../../base/logger.ts';
import type { BackupJob, BackupReport } from '../../protocol/backups.ts';
import type { Destination } from '../../protocol/courier.ts';
import type { Assignment, Order } from '../../protocol/messages.ts';
import type { Driver } from '../driver.ts';
import type { ObservationFeed } from '../observation-feed.ts';
import type { Volume } from '../volume.ts';
import { Archiver } from './archiver.ts';
import type { Means, Outfit, Placed } from './outfit.ts';
import { Recoverer } from './recoverer.ts';
import { Surveyor } from './surveyor.ts';

export interface KeeperOptions {
  name: string;
  driver: Pick<Driver, 'backlog'>;
  volume: Volume;
  feed: ObservationFeed;
  clock: Clock;
  log: Logger;
}

const destinationOf = ({ place, owner, dataset, uids }: Placed): Destination => ({ place, owner, dataset, uids });

export class Keeper {
  readonly #options: KeeperOptions;
  readonly #outfit: Outfit;
  readonly #archiver: Archiver | undefined;
  readonly #surveyor: Surveyor;
  readonly #recoverer: Recoverer;
  #order: Order | Assignment | undefined;
  #placed: Placed | undefined;
  #isDismissed = false;
  #job: { uid: string; epoch: number | undefined; abort: AbortController; ended: Promise<void> } | undefined;

  constructor(options: KeeperOptions, means: Means) {
    const { driver, volume, feed, clock, log } = options;
    const report = (change: Partial<BackupReport>): void => {
      const backups = { agentRun: means.agentRun, ...feed.current.backups, ...change };
      if (!isSameJson(backups, feed.current.backups)) feed.update({ backups });
    };
    const backlog = driver.backlog?.bind(driver);
    this.#options = options;
    this.#outfit = { ...means, volume, clock, log, report };
    this.#surveyor = new Surveyor(this.#outfit);
    this.#recoverer = new Recoverer(this.#outfit);
    this.#archiver = backlog && new Archiver(this.#outfit, backlog, () => this.#surveyor.restart());
    report({ recoveredFrom: volume.state.recoveredFrom });
    volume.onChange(() => this.#followVolume());
  }

  /** The last keys stay in use while their Secret is gone, as it is first of all when a namespace is deleted. */
  follow(order: Order | Assignment): void {
    const { backup, recovery } = order;
    const place =
      backup?.place ?? (backup?.repositoryId === this.#placed?.repositoryId ? this.#placed?.place : undefined);
    this.#order = order;
    this.#placed = backup && place && { ...backup, place };
    this.#recoverer.follow(recovery, this.#assignment);
    this.#followJob();
    this.#followVolume();
  }

  /** Its caller stores the result, together with the state of the data. */
  recover(signal: AbortSignal): Promise<RecoveredFrom> {
    return this.#recoverer.run(signal).finally(() => this.#outfit.report({ recovery: undefined }));
  }

  /** Comes before the engine stops, which a tool that reads from it would hold up. */
  dismiss(): void {
    this.#job?.abort.abort(new Error('its pod was stopped'));
    this.#isDismissed = true;
    this.#surveyor.follow(undefined);
  }

  /** Comes after the engine has stopped. */
  async finish(): Promise<void> {
    await Promise.all([this.#job?.ended, this.#archiver?.finish()]);
  }

  get #assignment(): Assignment | undefined {
    return this.#order && 'roster' in this.#order ? this.#order : undefined;
  }

  /** The log on a volume is that of its lineage's last epoch, for as long as its data is intact. */
  #followVolume(): void {
    const { name, volume } = this.#options;
    const { data, lineage, order: stored, recoveredFrom } = volume.state;
    const archives = stored?.archives === true;
    const isInForce = !this.#archiver || archives;
    this.#outfit.report({ recoveredFrom, repositoryId: isInForce ? this.#placed?.repositoryId : undefined });
    const epoch = lineage.at(-1)?.epoch;
    const isInEpoch = !this.#order || !('record' in this.#order) || this.#order.record.epoch === epoch;
    this.#surveyor.follow(isInEpoch && !this.#isDismissed ? this.#placed : undefined);
    if (!this.#archiver) return;
    if (this.#job && (data !== 'intact' || epoch !== this.#job.epoch))
      this.#job.abort.abort(new Error('the leader changed meanwhile'));
    const { leader = stored?.record.change.from, epoch: recorded } = stored?.record ?? {};
    const isWriter = leader === name && (stored?.record.leader === undefined || epoch === recorded);
    const placed = archives && data === 'intact' && epoch ? this.#placed : undefined;
    this.#archiver.follow(archives, placed && { ...destinationOf(placed), lineage, isWriter });
  }

  #followJob(): void {
    const placed = this.#placed;
    const job = placed?.job;
    if (job?.uid === this.#job?.uid) return;
    this.#job?.abort.abort(new Error('it is no longer wanted'));
    // It is remembered, so that an operator whose cache lags cannot have it taken twice.
    if (!placed || !job) return;
    const abort = new AbortController();
    const epoch = this.#options.volume.state.lineage.at(-1)?.epoch;
    this.#job = { uid: job.uid, epoch, abort, ended: this.#backUp(placed, job, abort.signal) };
  }

  async #backUp(placed: Placed, job: BackupJob, signal: AbortSignal): Promise<void> {
    const { courier, volume, log, report } = this.#outfit;
    const { uid, name } = job;
    const terms = { ...destinationOf(placed), job, lineage: volume.state.lineage, assignment: this.#assignment };
    let sizes = { readBytes: 0, storedBytes: 0 };
    report({ job: { uid, ...sizes } });
    const outcome = await courier('backUp', terms, signal, (now) => report({ job: { uid, ...(sizes = now) } })).catch(
      (error: unknown) => ({ ...sizes, failure: messageOf(error) }),
    );
    log['failure' in outcome ? 'warn' : 'info']({ backup: name, ...outcome }, 'the backup has ended');
    if (this.#job?.uid === uid) report({ job: { uid, ...outcome } });
  }
}
