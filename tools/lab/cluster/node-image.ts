// A new node begins with the images of the first. Importing them would write gigabytes to the disk that every member
// shares, and stall their commits. Layers never change, so they are linked, and only containerd's indexes are copied.
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { state } from '../paths.ts';
import { exec } from '../system/exec.ts';
import { containerdRoot, nodeHome } from './node-files.ts';

const INDEXES = ['io.containerd.metadata.v1.bolt/meta.db', 'io.containerd.snapshotter.v1.overlayfs/metadata.db'];

async function clone(from: string, to: string): Promise<void> {
  const draft = `${to}.new`;
  rmSync(draft, { recursive: true, force: true });
  await exec(['cp', '--archive', '--link', from, draft]);
  for (const index of INDEXES) {
    rmSync(join(draft, index));
    copyFileSync(join(from, index), join(draft, index));
  }
  renameSync(draft, to);
}

/** For a node that has its images, and has never run a pod. */
export const keepNodeImage = (node: number): Promise<void> => clone(containerdRoot(node), state.nodeImage);

export async function seedFromNodeImage(node: number): Promise<void> {
  if (existsSync(containerdRoot(node)) || !existsSync(state.nodeImage)) return;
  mkdirSync(nodeHome(node), { recursive: true });
  await clone(state.nodeImage, containerdRoot(node));
}
