import type { RunConfig } from '../../image/oci.ts';
import type { DebianSelection } from '../programs/debian.ts';

/** A stand-in for an official image. It is plain data, so that it can be its own cache key. */
export interface ImageRecipe extends DebianSelection {
  name: string;
  /** For an engine or a version that Debian lacks. */
  conda?: CondaBuild;
  /** The account that the official image makes. Its group has the same name and number. */
  user?: { name: string; id: number; home: string };
  /** Folders that belong to that user, with their modes. */
  userFolders?: Record<string, number>;
  /** Symbolic links to make, with their targets. */
  links?: Record<string, string>;
  remove?: string[];
  run: RunConfig;
}

export interface CondaBuild {
  /** conda-forge's package, as `name=version`. */
  spec: string;
  /** Where its prefix is in the image. */
  prefix: string;
  /** Programs and modules under the prefix. The libraries that they load come along. */
  binaries: string[];
  /** Other files and folders under the prefix. */
  data?: string[];
}

/** Packages at whatever version Debian has. */
export function unpinned(...names: string[]): Record<string, null> {
  return Object.fromEntries(names.map((name) => [name, null]));
}

export const shellPackages = unpinned('bash', 'coreutils', 'dash', 'grep', 'sed');

export const standardPath = 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
