/** EMQX cannot be built here. The lab runs the program in test/emqx/stand-in in its place, under a name of its own. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { emqxEngine } from '../../../src/engines/emqx/definition.ts';
import { fileLayer } from '../../image/file-layer.ts';
import type { Image, ImageStore } from '../../image/oci.ts';
import { repositoryRoot } from '../paths.ts';
import { nodeRuntimeFiles } from './local-node.ts';

const RUNTIME = '/opt/stand-in';

/** The files of the folder that BATON_LAB_EMQX names, if the lab is to run the real thing. */
export function realEmqx(): { archive: string; licence: string } | undefined {
  const folder = process.env.BATON_LAB_EMQX;
  return folder ? { archive: resolve(folder, 'images.tar'), licence: resolve(folder, 'license.key') } : undefined;
}

export const standInVersions = emqxEngine.spec.versions.map(({ version }) => ({
  version,
  image: `baton.local/emqx-stand-in:${version}`,
}));

export async function bundleEmqxStandIn(outfile: string): Promise<void> {
  await build({
    entryPoints: [join(repositoryRoot, 'test/emqx/stand-in/main.ts')],
    absWorkingDir: repositoryRoot,
    outfile,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    banner: { js: `#!${RUNTIME}/node` },
    logLevel: 'warning',
  });
}

/** This machine's Node, moved to where a script can name it. */
async function runtimeFiles(): Promise<Record<string, string>> {
  const placeOf = (path: string): string =>
    path.endsWith('/ld.so') ? '/lib64/ld-linux-x86-64.so.2' : path.replace('/baton', RUNTIME);
  return Object.fromEntries(Object.entries(await nodeRuntimeFiles()).map(([path, source]) => [placeOf(path), source]));
}

export async function emqxStandInImages(store: ImageStore): Promise<Image[]> {
  const folder = await mkdtemp(join(tmpdir(), 'baton-emqx-'));
  try {
    const program = join(folder, 'emqx');
    await bundleEmqxStandIn(program);
    const layers = [
      await fileLayer(store, await runtimeFiles()),
      await fileLayer(store, { '/opt/emqx/bin/emqx': program }),
    ];
    const imageOf = async (name: string, version: string): Promise<Image> => {
      const Env = [`LD_LIBRARY_PATH=${RUNTIME}/lib`, `STAND_IN_VERSION=${version}`];
      return {
        ...(await store.addImage(layers, { User: '1000', Env, Cmd: ['/opt/emqx/bin/emqx', 'foreground'] })),
        name,
      };
    };
    return await Promise.all(standInVersions.map(({ image, version }) => imageOf(image, version)));
  } finally {
    await rm(folder, { recursive: true });
  }
}
