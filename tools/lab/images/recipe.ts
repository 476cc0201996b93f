import { z } from 'zod';

const words = z.array(z.string());
const path = z
  .string()
  .refine((text) => !text.split('/').includes('..'), 'a path must stay inside the image: remove ".."');
const paths = z.array(path);

const condaBuild = z.strictObject({
  /** conda-forge's package, as `name=version`. */
  spec: z.string(),
  /** Where its prefix is in the image. */
  prefix: path,
  /** Programs and modules under the prefix. The libraries that they load come along. */
  binaries: paths.min(1),
  /** Other files and folders under the prefix. */
  data: paths.optional(),
});
export type CondaBuild = z.infer<typeof condaBuild>;

/** A stand-in for an official image. It is plain data, so that it can be its own cache key. */
export const recipeSchema = z.strictObject({
  name: z.string(),
  /** Debian's, each with its upstream version, or with null where any will do. Their libraries come along. */
  packages: z.record(z.string(), z.string().nullable()),
  /** Libraries to leave out. */
  without: words.optional(),
  /** For an engine or a version that Debian lacks. */
  conda: condaBuild.optional(),
  /** The account that the official image makes. Its group has the same name and number. */
  user: z.strictObject({ name: z.string(), id: z.int(), home: z.string() }).optional(),
  /** Folders that belong to that user, with their modes. */
  userFolders: z.record(path, z.int()).optional(),
  /** Symbolic links to make, with their targets. */
  links: z.record(path, z.string()).optional(),
  remove: paths.optional(),
  run: z.strictObject({ User: z.string(), Env: words, Cmd: words, StopSignal: z.string() }).partial().optional(),
});
export type ImageRecipe = z.infer<typeof recipeSchema>;

/** Packages at whatever version Debian has. */
export function unpinned(...names: string[]): Record<string, null> {
  return Object.fromEntries(names.map((name) => [name, null]));
}

export const shellPackages = unpinned('bash', 'coreutils', 'dash', 'grep', 'sed');

export const standardPath = 'PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
