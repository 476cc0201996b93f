/** One step of a job for one image. Each reads the image first, so it may be repeated. */
import type { z } from 'zod';
import type { MemberProgress } from '../../api/operation.ts';
import type { Job } from '../../protocol/mirror.ts';
import type { Ceph } from './ceph.ts';
import { CephError, EXIT } from './ceph.ts';
import { freeFromDaemons, promoteByForce, writersOf } from './forced-promotion.ts';
import type { Verdict } from './handover.ts';
import { mayDemote, mayPromote, mayResync } from './handover.ts';
import { siteStatus } from './pool-status.ts';
import type { Image, Copy } from './copy.ts';
import { mayBeTorn, onImage, readCopy } from './copy.ts';

export type Progress = Omit<MemberProgress, 'name'>;

export interface Scene {
  job: Job;
  image: Image;
  /** Unset if the pool copies from no site, or the job asks none. */
  other: Ceph | undefined;
  /** Whether this site's name sorts before the other's. */
  isFirstSite: boolean;
  /** The id that each image had when its resync was asked for. */
  replaced: Map<string, string>;
  directory: string;
  signal: AbortSignal;
}

/** The locks run out by themselves, so that a pod that dies leaves none. The promotion ends well before that. */
const LOCK_SECONDS = 30;
const LOCKED_PROMOTION_MS = 20_000;

const TORN =
  'an earlier forced promotion was cut short, so it may mix two snapshots. ' +
  'Resync it if the other site returns, or accept that with rbd mirror image promote --force';

const done = (message: string): Progress => ({ phase: 'Succeeded', message });
const waiting = (message: string): Progress => ({ phase: 'Running', message });
const failed = (message: string): Progress => ({ phase: 'Failed', message });

function progressOf(verdict: Verdict): Progress | undefined {
  if ('refuse' in verdict) return failed(verdict.refuse);
  return 'wait' in verdict ? waiting(verdict.wait) : undefined;
}

const readLocal = ({ image, directory, signal }: Scene): Promise<Copy | undefined> =>
  readCopy(image, directory, signal);

/** An image of the same name is a copy of the local one only if it has the same global id. */
async function readRemote({ image, other, directory, signal }: Scene, local?: Copy): Promise<Copy | undefined> {
  const found = other && (await readCopy({ ...image, ceph: other }, directory, signal));
  return local && found?.globalId !== local.globalId ? undefined : found;
}

const readStatus = ({ image, signal }: Scene): Promise<z.infer<typeof siteStatus>> =>
  image.ceph.json(siteStatus, onImage(image, 'mirror', 'image', 'status'), { signal });

const mirrorImage = ({ image, signal }: Scene, ...words: string[]): Promise<string> =>
  image.ceph.run(onImage(image, 'mirror', 'image', ...words), { signal });

async function lock(ceph: Ceph, { image, signal }: Scene, { id }: Copy): Promise<boolean> {
  const command = ['rados', `--pool=${image.pool}`, 'lock', 'get', `rbd_header.${id}`, 'baton-promotion'];
  try {
    await ceph.run([...command, `--lock-duration=${LOCK_SECONDS}`], { signal });
    return true;
  } catch (error) {
    if (error instanceof CephError && error.message.includes(`(${EXIT.busy})`)) return false;
    throw error;
  }
}

async function forcePromotion({ image, signal }: Scene, local: Copy): Promise<Progress> {
  if (local.kind !== 'primary') {
    if (await mayBeTorn(image, signal)) return failed(TORN);
    await promoteByForce(image, signal);
  }
  await freeFromDaemons(image, signal);
  return done(local.kind === 'primary' ? 'already primary' : 'promoted by force');
}

/** Two sites may each find that they can. So both copies are locked, in the same order at both, and read again. */
async function promote(outer: Scene, local: Copy): Promise<Progress> {
  if (outer.job.force) return forcePromotion(outer, local);
  if (local.kind === 'primary') return done('already primary');
  const remote = await readRemote(outer, local);
  const obstacle = progressOf(mayPromote(local, remote));
  if (obstacle) return obstacle;

  const scene = { ...outer, signal: AbortSignal.any([outer.signal, AbortSignal.timeout(LOCKED_PROMOTION_MS)]) };
  const { image, other, isFirstSite } = scene;
  const copies: [Ceph, Copy][] = [[image.ceph, local]];
  if (other && remote) copies[isFirstSite ? 'push' : 'unshift']([other, remote]);
  for (const [ceph, copy] of copies)
    if (!(await lock(ceph, scene, copy)))
      return waiting(`waiting up to ${LOCK_SECONDS} s for an earlier promotion's lock`);
  const [here, there] = await Promise.all([readLocal(scene), readRemote(scene, local)]);
  if (!here || here.kind === 'primary') return waiting('it has just changed');
  const late = progressOf(mayPromote(here, there));
  if (late) return late;
  await mirrorImage(scene, 'promote');
  return done('promoted');
}

async function demote(scene: Scene, local: Copy): Promise<Progress> {
  if (local.kind !== 'primary') return done('already not primary');
  if (!scene.job.force) {
    const obstacle = scene.other && progressOf(mayDemote(await readRemote(scene, local)));
    if (obstacle) return obstacle;
    const [writer] = await writersOf(scene.image, scene.signal);
    if (writer !== undefined)
      return waiting(`waiting for the client at ${writer.replace(/:\d+\/\d+$/, '')} to close it`);
  }
  await mirrorImage(scene, 'demote');
  return done('demoted');
}

/** A status from before the new copy began speaks of the old one. Ceph stamps both times, in UTC here. */
async function isCopiedAnew(scene: Scene, local: Copy): Promise<boolean> {
  if (local.kind !== 'following' || !local.isWhole) return false;
  const { state, last_update } = await readStatus(scene);
  return state === 'up+replaying' && Date.parse(`${last_update} UTC`) > Date.parse(`${local.createdAt} UTC`);
}

/** The daemon deletes the image and copies it under a new id. */
async function resync(scene: Scene, local: Copy): Promise<Progress> {
  const { job, image, replaced } = scene;
  const former = replaced.get(image.name);
  if (former !== undefined && former !== local.id)
    return (await isCopiedAnew(scene, local)) ? done('copied anew') : waiting('being copied anew');
  if (former === undefined) {
    const obstacle = progressOf(mayResync(local, await readRemote(scene, local), job.force));
    if (obstacle) return obstacle;
    // The request cannot be taken back, and one that lay there for long could discard what has since been written.
    if (!(await readStatus(scene)).state.startsWith('up+')) return waiting('waiting for a daemon to take it up');
    if (local.kind === 'primary') await mirrorImage(scene, 'demote');
    await mirrorImage(scene, 'resync');
    replaced.set(image.name, local.id);
  }
  return waiting('waiting for a daemon to discard it');
}

export async function stepImage(scene: Scene): Promise<Progress> {
  const { job, image, replaced } = scene;
  const local = await readLocal(scene);
  if (replaced.has(image.name) && (!local || local.kind === 'unmirrored')) return waiting('being copied anew');
  if (local?.kind === 'unmirrored') return failed('it is not mirrored: enable that with rbd mirror image enable');
  if (local) return { promote, demote, resync }[job.verb](scene, local);
  const isComing = job.verb !== 'demote' && (await readRemote(scene))?.kind === 'primary';
  return isComing ? waiting('waiting for it to arrive') : failed(`pool ${image.pool} has no such image`);
}
