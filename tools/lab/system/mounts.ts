import { readFileSync } from 'node:fs';
import { exec } from './exec.ts';

export interface Mount {
  /** The folder of the file system that appears at `point`. */
  root: string;
  point: string;
  type: string;
  source: string;
  options: string[];
}

export function parseMounts(mountinfo: string): Mount[] {
  return mountinfo
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const fields = line.split(' ');
      const [root = '', point = ''] = fields.slice(3);
      const [type = '', source = '', options = ''] = fields.slice(fields.indexOf('-') + 1);
      return { root, point, type, source, options: options.split(',') };
    });
}

export function currentMounts(): Mount[] {
  return parseMounts(readFileSync('/proc/self/mountinfo', 'utf8'));
}

export function mountAt(path: string): Mount | undefined {
  return currentMounts().findLast(({ point }) => point === path);
}

/** Unmounts the path and everything below it. Lazily, so that a shell parked there cannot block it. */
export async function unmountTree(path: string): Promise<void> {
  const points = currentMounts()
    .map(({ point }) => point)
    .filter((point) => point === path || point.startsWith(`${path}/`));
  for (const point of points.toSorted().toReversed()) {
    // Unmounting one copy of a shared mount takes the others along.
    if (mountAt(point)) await exec(['umount', '--lazy', point]);
  }
}
