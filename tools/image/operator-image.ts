import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { fileLayer } from './file-layer.ts';
import { nodeRuntimeFiles } from './node-runtime.ts';
import type { Descriptor, Image, ImageStore } from './oci.ts';

interface OperatorImageInputs {
  /** The folder that holds `src`. */
  sourceRoot: string;
  /** A static build of catatonit. */
  init: string;
}

export interface OperatorImage extends Image {
  repository: string;
  /** From the image's digest, so it changes exactly when the content does. */
  tag: string;
}

const repository = 'baton.local/baton';

/** The operator and the agent. The runtime has a layer of its own, so a change of source moves only the bundles. */
export async function buildOperatorImage(store: ImageStore, inputs: OperatorImageInputs): Promise<OperatorImage> {
  const runtime = { ...(await nodeRuntimeFiles()), '/baton/init': inputs.init };
  const layers = await Promise.all([fileLayer(store, runtime), bundleLayer(store, inputs.sourceRoot)]);
  const image = await store.addImage(layers, {
    User: '65532:65532',
    Entrypoint: ['/baton/lib/ld.so', '--library-path', '/baton/lib', '/baton/node'],
    Cmd: ['/baton/operator.cjs'],
  });
  const tag = image.manifest.digest.replace('sha256:', '').slice(0, 16);
  return { ...image, name: `${repository}:${tag}`, repository, tag };
}

/** Writes operator.cjs and agent.cjs. */
export async function bundle(sourceRoot: string, outdir: string): Promise<void> {
  await build({
    absWorkingDir: sourceRoot,
    entryPoints: { operator: './src/operator/main.ts', agent: './src/agent/main.ts' },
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
}

async function bundleLayer(store: ImageStore, sourceRoot: string): Promise<Descriptor> {
  const outdir = await mkdtemp(join(tmpdir(), 'baton-bundles-'));
  try {
    await bundle(sourceRoot, outdir);
    return await fileLayer(store, {
      '/baton/operator.cjs': join(outdir, 'operator.cjs'),
      '/baton/agent.cjs': join(outdir, 'agent.cjs'),
    });
  } finally {
    await rm(outdir, { recursive: true });
  }
}
