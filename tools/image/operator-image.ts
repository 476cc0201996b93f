import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { NODE_COMMAND } from '../../src/protocol/pod-layout.ts';
import { fileLayer } from './file-layer.ts';
import type { Image, ImageStore } from './oci.ts';
import type { Architecture } from './runtime.ts';

export interface OperatorImageInputs {
  /** The folder that holds `src`. */
  sourceRoot: string;
  architecture: Architecture;
  runtime: Record<string, string>;
}

export interface OperatorImage extends Image {
  architecture: Architecture;
  repository: string;
  /** From the image's digest, so it changes exactly when the content does. */
  tag: string;
}

const repository = 'baton.local/baton';

const PROGRAMS = {
  operator: './src/operator/main.ts',
  agent: './src/agent/main.ts',
  courier: './src/courier/main.ts',
  ledger: './src/check/main.ts',
};

/** The Dockerfile says the same. */
export const RUN_CONFIG = { User: '65532:65532', Entrypoint: NODE_COMMAND, Cmd: ['/baton/operator.cjs'] };

/** Gives each bundle by its path in the image. */
export async function bundle(sourceRoot: string, outdir: string): Promise<Record<string, string>> {
  await build({
    absWorkingDir: sourceRoot,
    entryPoints: PROGRAMS,
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: ['pg-native'],
    // V8 keeps the source, at two bytes a character if a single comment needs that.
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: 'warning',
  });
  return Object.fromEntries(Object.keys(PROGRAMS).map((name) => [`/baton/${name}.cjs`, join(outdir, `${name}.cjs`)]));
}

/** The runtime has a layer of its own, so a change of source moves only the bundles. */
export async function buildOperatorImage(store: ImageStore, inputs: OperatorImageInputs): Promise<OperatorImage> {
  const { sourceRoot, architecture, runtime } = inputs;
  const outdir = await mkdtemp(join(tmpdir(), 'baton-bundles-'));
  try {
    const layers = await Promise.all(
      [runtime, await bundle(sourceRoot, outdir)].map((files) => fileLayer(store, files)),
    );
    const image = await store.addImage(layers, RUN_CONFIG, architecture);
    const tag = image.manifest.digest.replace('sha256:', '').slice(0, 16);
    return { ...image, name: `${repository}:${tag}`, architecture, repository, tag };
  } finally {
    await rm(outdir, { recursive: true });
  }
}
