import { mkdirSync, writeFileSync } from 'node:fs';
import type { Image } from '../image/oci.ts';
import { applyCrds, applyExampleEngines, awaitOperator, installChart } from './chart.ts';
import { applyObjects } from './cluster/api.ts';
import { awaitControllers, startApiAndStore, startControlPlane } from './cluster/control-plane.ts';
import { ensureCredentials } from './cluster/credentials.ts';
import { healLinks } from './cluster/link-faults.ts';
import { createControlNetwork, hasControlNetwork } from './cluster/network.ts';
import { keepNodeImage } from './cluster/node-image.ts';
import { awaitNodeReady, existingNodes, startNode } from './cluster/nodes.ts';
import { removeEverything } from './down.ts';
import { provideEmqx } from './emqx.ts';
import { isUp } from './guards.ts';
import { engineImages, engineRecipes, operatorImage, pauseImage } from './images/build.ts';
import { loadImages, recordImages } from './images/load.ts';
import type { ImageRecipe } from './images/recipe.ts';
import { state, stateDirectory } from './paths.ts';
import { whyLabCannotRun } from './preflight.ts';
import { clearScratch } from './programs/cache.ts';
import { DebianArchive } from './programs/debian.ts';
import { installPrograms } from './programs/install.ts';
import type { Progress } from './progress.ts';
import { storageClasses } from './storage/classes.ts';
import { shareVolumes } from './storage/disks.ts';
import { recordCgroupLayout } from './system/cgroups.ts';
import { exclusively } from './system/exclusive.ts';
import { together } from './system/wait.ts';

export interface UpOptions {
  /** Kubernetes and the engines' images, without Baton. */
  bare?: boolean;
  /** The engines' images to build and load. All of them when omitted. */
  recipes?: ImageRecipe[];
  /** Silent when omitted. */
  progress?: Progress;
}

const standardNodes = [1, 2, 3];

/** Starts the lab, or repairs the one that runs and brings it up to date with the source. */
export async function up({
  bare = false,
  recipes = engineRecipes,
  progress = () => {},
}: UpOptions = {}): Promise<void> {
  const obstacle = whyLabCannotRun();
  if (obstacle) throw new Error(obstacle);
  await exclusively(async () => {
    // What a reboot or an unfinished first start left may be half written.
    if (!isUp()) await removeEverything();
    prepareState();
    try {
      await bringUp(bare, recipes, progress);
    } finally {
      clearScratch();
    }
  });
}

/** A new lab of only etcd and the API server, with Baton's chart and no operator. Its user stands in for the rest. */
export async function upWithApiAlone(progress: Progress): Promise<void> {
  await exclusively(async () => {
    await removeEverything();
    prepareState();
    await installPrograms(new DebianArchive(progress), progress).finally(clearScratch);
    await createControlNetwork();
    ensureCredentials();
    await startApiAndStore();
    await applyCrds();
    await installChart({ repository: 'none', tag: 'none' });
    writeFileSync(state.started, '');
  });
}

function prepareState(): void {
  for (const folder of [stateDirectory, state.config, state.logs]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  recordCgroupLayout();
}

async function bringUp(bare: boolean, recipes: ImageRecipe[], progress: Progress): Promise<void> {
  progress('Finding the programs and building the images');
  const nodes = [...new Set([...standardNodes, ...existingNodes()])];
  const debian = new DebianArchive(progress);
  const programs = installPrograms(debian, progress);
  const operator = bare ? Promise.resolve(undefined) : operatorImage(progress);
  // Of two recipes for one name, the later counts.
  const wanted = [...new Map(recipes.map((recipe) => [recipe.name, recipe])).values()];
  const images = together([programs.then(pauseImage), operator, engineImages(wanted, debian, progress)]).then((built) =>
    built.flat().filter((image) => image !== undefined),
  );
  const controlPlane = programs.then(() => startKubernetes(progress));
  await together([
    images,
    controlPlane.then(() => startNodes(nodes, images, progress)),
    controlPlane.then(() => (bare ? undefined : applyCrds())),
  ]);
  const image = await operator;
  if (image) {
    progress(`Installing Baton from ${image.name}`);
    await together([installChart(image), applyExampleEngines()]);
    await provideEmqx(progress);
    progress('Waiting for Deployment baton-operator');
    await awaitOperator();
  }
  progress(`The lab is up, with ${nodes.length} nodes`);
}

async function startKubernetes(progress: Progress): Promise<void> {
  progress('Starting the control plane and waiting for the API server');
  if (!hasControlNetwork()) await createControlNetwork();
  await together([shareVolumes(), healLinks(existingNodes())]);
  ensureCredentials();
  await startControlPlane();
}

async function startNodes(nodes: number[], images: Promise<Image[]>, progress: Progress): Promise<void> {
  progress('Starting the nodes');
  const [first, later] = isUp() ? [nodes, []] : [nodes.slice(0, 1), nodes.slice(1)];
  await together([...first.map(startNode), applyObjects(storageClasses)]);
  const built = await images;
  progress('Loading the images into the nodes');
  recordImages(built);
  await together(first.map((node) => loadImages(node, built)));
  if (later.length > 0) await keepNodeImage(standardNodes[0] ?? 1);
  await together(later.map((node) => startNode(node).then(() => loadImages(node, built))));
  progress('Waiting for the nodes to be ready');
  await together([awaitControllers(), ...nodes.map(awaitNodeReady)]);
  writeFileSync(state.started, '');
}
