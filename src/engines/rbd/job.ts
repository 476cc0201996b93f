/** Promotes, demotes or resyncs the images of one pool. One image that waits or fails holds up no other. */
import { MAX_IMAGES } from '../../api/operation.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { Job, JobReport } from '../../protocol/mirror.ts';
import { idOf, JOB_LEASE } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { EXIT, hasCode } from './ceph.ts';
import type { Progress, Scene } from './image-steps.ts';
import { stepImage } from './image-steps.ts';
import type { Site } from './peer.ts';
import { accessIn, otherSite, readPoolInfo, sourceIn } from './pool-info.ts';
import { readPoolStatus } from './pool-status.ts';
import { forEachInTurn } from './routine.ts';

const ROUND_MS = 1000;

/** Ceph refuses some things for as long as a daemon takes to let go of an image. */
const REFUSED_FOR_GOOD_MS = 90_000;
/** Between two refusals a promotion waits for its own lock, which is no sign that they have ended. */
const REFUSALS_END_MS = 60_000;

class Refusal extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

const isOpen = ({ phase }: Progress): boolean => phase === 'Pending' || phase === 'Running';

export class JobRun {
  /** Resolves once it is over or was stopped, and no command of it runs. */
  readonly ended: Promise<void>;
  readonly #job: Job;
  readonly #site: Omit<Site, 'ledger'>;
  readonly #stopped = new AbortController();
  readonly #replaced = new Map<string, string>();
  readonly #refusals = new Map<string, { first: number; last: number }>();
  #images: Map<string, Progress> | undefined;
  #wait: string | undefined;
  #failure: JobReport['failure'];
  #renewed: { beat: number; at: number };

  /** It begins once `after` has resolved. */
  constructor(job: Job, site: Omit<Site, 'ledger'>, after: Promise<unknown>) {
    this.#job = job;
    this.#renewed = { beat: job.beat, at: systemClock.now() };
    this.#site = { ...site, signal: AbortSignal.any([site.signal, this.#stopped.signal]) };
    this.ended = after.then(() => this.#run());
  }

  get report(): JobReport {
    const images = this.#images && [...this.#images].map(([name, progress]) => ({ name, ...progress }));
    return { id: this.#job.id, images, wait: this.#wait, failure: this.#failure };
  }

  renew({ beat }: Job): void {
    if (beat !== this.#renewed.beat) this.#renewed = { beat, at: systemClock.now() };
  }

  stop(): void {
    this.#stopped.abort();
  }

  get #isStillWanted(): boolean {
    return systemClock.now() - this.#renewed.at < JOB_LEASE.lastsMs;
  }

  async #run(): Promise<void> {
    const { signal } = this.#site;
    while (!signal.aborted) {
      try {
        await this.#round();
        if (![...(this.#images?.values() ?? [])].some(isOpen)) return;
      } catch (error) {
        if (error instanceof Refusal) return void (this.#failure = { reason: error.reason, message: error.message });
        this.#wait = messageOf(error);
      }
      await sleep(systemClock, ROUND_MS, signal);
    }
  }

  async #round(): Promise<void> {
    const { ceph, directory, signal } = this.#site;
    const job = this.#job;
    const sites = await this.#reachOtherSite();
    const images = (this.#images ??= await this.#list(sites.other));
    this.#wait = undefined;
    await forEachInTurn(
      [...images].filter(([, progress]) => isOpen(progress)),
      async ([name, { phase }]) => {
        if (!this.#isStillWanted) return;
        if (phase === 'Pending') images.set(name, { phase: 'Running' });
        const image = { ceph, pool: job.pool, name };
        const progress = await stepImage({ ...sites, job, image, replaced: this.#replaced, directory, signal }).then(
          (step) => this.#advance(name, step),
          (error: unknown) => this.#setback(name, error),
        );
        images.set(name, progress);
      },
    );
  }

  #advance(image: string, progress: Progress): Progress {
    if (systemClock.now() - (this.#refusals.get(image)?.last ?? 0) > REFUSALS_END_MS) this.#refusals.delete(image);
    return progress;
  }

  #setback(image: string, error: unknown): Progress {
    const now = systemClock.now();
    if (hasCode(error, EXIT.timedOut)) this.#refusals.delete(image);
    else this.#refusals.set(image, { first: now, ...this.#refusals.get(image), last: now });
    const isFinal = now - (this.#refusals.get(image)?.first ?? now) > REFUSED_FOR_GOOD_MS;
    const message = messageOf(error);
    return isFinal ? { phase: 'Failed', message } : { phase: 'Running', message: `trying again, because ${message}` };
  }

  /** Once a round, so that a dead site costs one deadline and not one for each image. */
  async #reachOtherSite(): Promise<Pick<Scene, 'other' | 'isFirstSite'>> {
    const { ceph, directory, signal } = this.#site;
    const { verb, pool, force } = this.#job;
    const info = await readPoolInfo(ceph, pool, { signal, withKeys: true });
    if (!info) throw new Refusal('InvalidPool', `${verb}.pool: this Ceph cluster has no pool ${pool}.`);
    if (info.mode === 'disabled')
      throw new Refusal(
        'InvalidPool',
        `${verb}.pool: ${pool} is not mirrored. Peer it first, with baton mirror token.`,
      );
    const peer = sourceIn(info);
    if ((force && verb !== 'resync') || (!peer && verb === 'demote')) return { other: undefined, isFirstSite: true };
    const access = peer && accessIn(peer);
    if (!peer || !access) {
      const fix = `Import the other site's token here${verb === 'resync' ? '' : ', or use force'}`;
      throw new Refusal(
        'NoPeer',
        `${verb}.pool: ${pool} has no peer with a key, so the other site cannot be asked. ${fix}.`,
      );
    }
    const other = otherSite(directory, access);
    await readPoolInfo(other, pool, { signal }).catch((error: unknown) => {
      throw new Error(`${messageOf(error)}${verb === 'resync' ? '' : '. If it is lost, cancel this and use force'}`);
    });
    return { other, isFirstSite: info.site_name < peer.site_name };
  }

  /** With those that have yet to arrive, or that an earlier pod's resync has discarded. */
  async #list(other: Ceph | undefined): Promise<Map<string, Progress>> {
    const { ceph, signal } = this.#site;
    const { verb, pool, images, done } = this.#job;
    const sites = verb !== 'demote' && other ? [ceph, other] : [ceph];
    const namesAt = async (site: Ceph): Promise<string[]> =>
      (await readPoolStatus(site, pool, signal)).images.map(({ name }) => name);
    const names = [...new Set(images ?? (await Promise.all(sites.map(namesAt))).flat().toSorted())];
    if (names.length === 0) throw new Refusal('NoImages', `${verb}.pool: ${pool} has no mirrored image.`);
    if (names.length > MAX_IMAGES)
      throw new Refusal(
        'TooManyImages',
        `${verb}.images: ${pool} has over ${MAX_IMAGES} mirrored images. Name them in batches.`,
      );
    const isDone = new Set(done);
    return new Map(names.map((name) => [name, { phase: isDone.has(idOf(name)) ? 'Succeeded' : 'Pending' }]));
  }
}
