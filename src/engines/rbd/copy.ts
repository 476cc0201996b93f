/**
 * Where one site's copy of an image stands in a handover, read from the image itself. Ceph's mirroring status lags, and
 * its own `promote` looks only at the local copy.
 */
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Ceph } from './ceph.ts';
import { unlessMissing } from './ceph.ts';

export interface Image {
  ceph: Ceph;
  pool: string;
  name: string;
}

/** `mark` names a demotion, and is the same at both sites. */
export type Role =
  | { kind: 'primary' | 'unmirrored' }
  /** It copies the other site. `isWhole` is false while a snapshot is on its way. A journal does not tell. */
  | { kind: 'following'; isWhole: boolean }
  /** It was the primary, and gave that up. */
  | { kind: 'demoted'; mark: string }
  /** It has copied everything up to the other site's demotion. */
  | { kind: 'released'; mark: string };

export type Copy = Role & { id: string; globalId: string | undefined; createdAt: string };

const info = z.object({
  id: z.string(),
  create_timestamp: z.string(),
  mirroring: z.object({ mode: z.string(), state: z.string(), primary: z.boolean(), global_id: z.string() }).optional(),
});

const snapshots = z.array(
  z.object({
    id: z.number(),
    namespace: z.object({
      type: z.string(),
      state: z.string().optional(),
      complete: z.boolean().optional(),
      primary_snap_id: z.number().optional(),
      primary_mirror_uuid: z.string().optional(),
    }),
  }),
);

export const onImage = ({ pool, name }: Image, ...words: string[]): string[] =>
  ['rbd', words, `--pool=${pool}`, `--image=${name}`].flat();

export function roleBySnapshots(all: z.infer<typeof snapshots>): Role {
  const last = all.findLast(({ namespace }) => namespace.type === 'mirror');
  const { state, complete = false, primary_snap_id: copied } = last?.namespace ?? {};
  if (last && state === 'demoted' && copied === undefined) return { kind: 'demoted', mark: String(last.id) };
  if (state === 'demoted' && complete) return { kind: 'released', mark: String(copied) };
  return { kind: 'following', isWhole: complete };
}

const readSnapshots = (image: Image, signal: AbortSignal): Promise<z.infer<typeof snapshots>> =>
  image.ceph.json(snapshots, onImage(image, 'snap', 'ls', '--all'), { signal });

/**
 * A forced promotion adds a snapshot of no site's, and then undoes a half-copied one before it. If it ends in between,
 * the next finds the last snapshot whole, and undoes nothing.
 */
export async function mayBeTorn(image: Image, signal: AbortSignal): Promise<boolean> {
  const mirrored = (await readSnapshots(image, signal)).filter(({ namespace }) => namespace.type === 'mirror');
  const copied = mirrored.findLast(({ namespace }) => namespace.primary_mirror_uuid !== '');
  return copied !== mirrored.at(-1) && copied?.namespace.state === 'non-primary' && !copied.namespace.complete;
}

const NOBODY = '<orphan>';
/** A version, the version that it needs and a length; then its own id, its class and the length of the rest. */
const TAG_HEADER_BYTES = 6 + 8 + 8 + 4;

/** A journal's last tag names who owns it, and the owner and the position that it took over from. This site is "". */
export function roleByTag(tag: Buffer): Role {
  let offset = TAG_HEADER_BYTES;
  const text = (): string => tag.toString('utf8', offset + 4, (offset += 4 + tag.readUInt32LE(offset)));
  const [owner, predecessor] = [text(), text()];
  if (owner !== NOBODY) return { kind: 'following', isWhole: true };
  return { kind: predecessor === '' ? 'demoted' : 'released', mark: tag.toString('hex', offset) };
}

async function lastTagOf({ ceph, pool }: Image, id: string, directory: string, signal: AbortSignal): Promise<Buffer> {
  const onJournal = (verb: string): string[] => ['rados', `--pool=${pool}`, verb, `journal.${id}`];
  const keys = (await ceph.run(onJournal('listomapkeys'), { signal })).split('\n');
  const key = keys.findLast((one) => one.startsWith('tag_'));
  if (key === undefined) throw new Error('its journal has no tag yet');
  const file = join(directory, `tag-${randomUUID()}`);
  try {
    await ceph.run([...onJournal('getomapval'), key, file], { signal });
    return readFileSync(file);
  } finally {
    rmSync(file, { force: true });
  }
}

const readInfo = (image: Image, signal: AbortSignal): Promise<z.infer<typeof info> | undefined> =>
  unlessMissing(image.ceph.json(info, onImage(image, 'info'), { signal }));

export const isPrimary = async (image: Image, signal: AbortSignal): Promise<boolean | undefined> =>
  (await readInfo(image, signal))?.mirroring?.primary;

/** Undefined if the site has no such image. */
export async function readCopy(image: Image, directory: string, signal: AbortSignal): Promise<Copy | undefined> {
  const found = await readInfo(image, signal);
  if (!found) return undefined;
  const { id, create_timestamp: createdAt, mirroring } = found;
  const roleOf = async (): Promise<Role> => {
    if (!mirroring || mirroring.state === 'disabled') return { kind: 'unmirrored' };
    if (mirroring.primary) return { kind: 'primary' };
    if (mirroring.mode === 'journal') return roleByTag(await lastTagOf(image, id, directory, signal));
    return roleBySnapshots(await readSnapshots(image, signal));
  };
  return { id, globalId: mirroring?.global_id, createdAt, ...(await roleOf()) };
}
