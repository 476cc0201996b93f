import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type Image, imageSchema } from '../../image/oci.ts';
import { containerdSocket, nodeHome } from '../cluster/node-files.ts';
import { existingNodes } from '../cluster/nodes.ts';
import { state } from '../paths.ts';
import { exec } from '../system/exec.ts';
import { together } from '../system/wait.ts';
import { imageStore } from './build.ts';

const ctr = (node: number, ...args: string[]): Promise<string> =>
  exec(['ctr', '--address', containerdSocket(node), '--namespace', 'k8s.io', ...args]);

/** Gives the present nodes the images in an OCI or Docker archive, under the names that it has for them. */
export async function loadArchive(archive: string): Promise<void> {
  await together(existingNodes().map((node) => ctr(node, 'images', 'import', archive)));
}

/** What a node that joins later has to be given. */
export function recordedImages(): Image[] {
  return existsSync(state.images) ? z.array(imageSchema).parse(JSON.parse(readFileSync(state.images, 'utf8'))) : [];
}

export function recordImages(images: Image[]): void {
  const byName = new Map([...recordedImages(), ...images].map((image) => [image.name, image]));
  writeFileSync(`${state.images}.new`, JSON.stringify([...byName.values()]));
  renameSync(`${state.images}.new`, state.images);
}

/** Gives the node the images that it lacks, sending only the layers that it lacks. */
export async function loadImages(node: number, images: Image[]): Promise<void> {
  // Each row is the name, type, digest, state of the blobs, and last whether it is unpacked.
  const rows = (await ctr(node, 'images', 'check')).split('\n').map((row) => row.trim().split(/\s+/));
  const missing = images.filter(
    ({ name, manifest }) => !rows.some((row) => row[0] === name && row[2] === manifest.digest && row.at(-1) === 'true'),
  );
  if (missing.length === 0) return;
  const held = new Set((await ctr(node, 'content', 'list', '--quiet')).split('\n'));
  const archive = join(nodeHome(node), 'images.tar');
  await imageStore().writeArchive(archive, missing, held);
  await ctr(node, 'images', 'import', archive);
  rmSync(archive);
}
