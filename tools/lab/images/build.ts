import { join } from 'node:path';
import { fileLayer } from '../../image/file-layer.ts';
import { type Image, ImageStore } from '../../image/oci.ts';
import { buildOperatorImage, type OperatorImage } from '../../image/operator-image.ts';
import { type Architecture, runtimeFiles } from '../../image/runtime.ts';
import { pauseImageName } from '../cluster/node-files.ts';
import { cacheDirectory, repositoryRoot, state } from '../paths.ts';
import type { DebianArchive } from '../programs/debian.ts';
import type { Progress } from '../progress.ts';
import { together } from '../system/wait.ts';
import { emqxStandInImages } from './emqx.ts';
import { etcdImages } from './etcd.ts';
import { natsImage } from './nats.ts';
import { postgres15Image, postgres18Image } from './postgres.ts';
import type { ImageRecipe } from './recipe.ts';
import { buildStandIn } from './stand-in.ts';
import { valkeyImages } from './valkey.ts';
import { zookeeperImage } from './zookeeper.ts';

export const engineRecipes = [
  postgres15Image,
  postgres18Image,
  ...valkeyImages,
  ...etcdImages,
  natsImage,
  zookeeperImage,
];
const init = join(state.bin, 'catatonit');

export function imageStore(): ImageStore {
  return new ImageStore(join(cacheDirectory(), 'images'));
}

export async function pauseImage(): Promise<Image> {
  const store = imageStore();
  const image = await store.addImage([await fileLayer(store, { '/pause': init })], { Entrypoint: ['/pause', '-P'] });
  return { ...image, name: pauseImageName };
}

export async function operatorImage(progress: Progress, architecture: Architecture = 'amd64'): Promise<OperatorImage> {
  const runtime = await runtimeFiles(architecture, progress);
  return buildOperatorImage(imageStore(), { sourceRoot: repositoryRoot, architecture, runtime });
}

export async function engineImages(
  recipes: ImageRecipe[],
  debian: DebianArchive,
  progress: Progress,
): Promise<Image[]> {
  const packaged = together(recipes.map((recipe) => buildStandIn(imageStore(), recipe, debian, progress)));
  return (await together([packaged, emqxStandInImages(imageStore())])).flat();
}
