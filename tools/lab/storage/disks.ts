// A volume is a folder below its node's. A sized one has an XFS image mounted on it: unlike ext4, XFS grows while
// mounted without CAP_SYS_RESOURCE.
import { mkdir, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { state } from '../paths.ts';
import { exec } from '../system/exec.ts';
import { mountAt, unmountTree } from '../system/mounts.ts';

/** mkfs.xfs refuses anything smaller. */
export const smallestSizedDisk = '300Mi';

/** Makes the volumes' folder a shared mount, so that running nodes see what is mounted in it later. */
export async function shareVolumes(): Promise<void> {
  mkdirSync(state.volumes, { recursive: true });
  if (!mountAt(state.volumes)) await exec(['mount', '--bind', '--make-private', state.volumes, state.volumes]);
  await exec(['mount', '--make-shared', state.volumes]);
}

export function diskPath(nodeName: string, volumeName: string): string {
  return join(state.volumes, nodeName, volumeName);
}

export async function ensurePlainDisk(path: string): Promise<void> {
  await mkdir(path, { recursive: true });
}

/** Creates the disk, or grows it. It never shrinks. */
export async function ensureSizedDisk(path: string, bytes: number): Promise<void> {
  const image = `${path}.img`;
  const mount = mountAt(path);
  if (mount) {
    await truncate(image, Math.max(bytes, (await stat(image)).size));
    await exec(['losetup', '--set-capacity', mount.source]);
    await exec(['xfs_growfs', '-d', path]);
    return;
  }
  await mkdir(path, { recursive: true });
  await writeFile(image, '');
  await truncate(image, bytes);
  await exec(['mkfs.xfs', '-q', image]);
  // A loop device made this way goes with its last mount.
  await exec(['mount', '-t', 'xfs', '-o', 'loop', image, path]);
  // As on the ext4 that cloud disks come with.
  await mkdir(join(path, 'lost+found'), { mode: 0o700 });
}

export async function removeDisk(path: string): Promise<void> {
  await unmountTree(path);
  await rm(path, { recursive: true, force: true });
  await rm(`${path}.img`, { force: true });
}

export async function removeNodeDisks(nodeName: string): Promise<void> {
  await removeDisk(join(state.volumes, nodeName));
}
