import { join } from 'node:path';
import { fileLayer } from '../../image/file-layer.ts';
import { type Image, ImageStore } from '../../image/oci.ts';
import { buildOperatorImage, type OperatorImage } from '../../image/operator-image.ts';
import { pauseImageName } from '../cluster/node-files.ts';
import { cacheDirectory, repositoryRoot, state } from '../paths.ts';
import type { DebianArchive } from '../programs/debian.ts';
import { together } from '../system/wait.ts';
import { buildDebianImage } from './debian-image.ts';
import { postgresImages } from './postgres.ts';

const engineRecipes = [...postgresImages];
const init = join(state.bin, 'catatonit');

export function imageStore(): ImageStore {
  return new ImageStore(join(cacheDirectory(), 'images'));
}

export async function pauseImage(): Promise<Image> {
  const store = imageStore();
  const image = await store.addImage([await fileLayer(store, { '/pause': init })], { Entrypoint: ['/pause', '-P'] });
  return { ...image, name: pauseImageName };
}

export function operatorImage(): Promise<OperatorImage> {
  return buildOperatorImage(imageStore(), { sourceRoot: repositoryRoot, init });
}

export function engineImages(debian: DebianArchive): Promise<Image[]> {
  return together(engineRecipes.map((recipe) => buildDebianImage(imageStore(), debian, recipe)));
}
