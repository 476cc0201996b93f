/** Two real Ceph clusters beside Kubernetes, each with a namespace that holds its admin's access. */
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LABEL } from '../../../src/api/names.ts';
import { restrictedNamespace } from '../../../src/install/manifest.ts';
import { applyObjects } from '../cluster/api.ts';
import { existingNodes } from '../cluster/nodes.ts';
import type { Command } from '../commands.ts';
import { command } from '../commands.ts';
import { assertUp } from '../guards.ts';
import { imageStore } from '../images/build.ts';
import { cephImage, cephServers } from '../images/ceph.ts';
import { loadImages, recordedImages, recordImages } from '../images/load.ts';
import { standardPath } from '../images/recipe.ts';
import { assembleRoot, assemblyVersion, buildStandIn } from '../images/stand-in.ts';
import { state } from '../paths.ts';
import { cachedFolder, clearScratch, scratchFolder } from '../programs/cache.ts';
import { DebianArchive } from '../programs/debian.ts';
import type { Progress } from '../progress.ts';
import { exclusively } from '../system/exclusive.ts';
import { together } from '../system/wait.ts';
import type { Site } from './site.ts';
import { accessTo, hasSite, inSite, programsLink, SITES, startSite, stopSite } from './site.ts';

export const CEPH_IMAGE = cephImage.name;
/** The same programs under another name, for an upgrade to move to. */
export const RETAGGED_CEPH_IMAGE = `${CEPH_IMAGE}-retagged`;

const NO_CEPH = 'The lab runs no Ceph. Start it with `npm run lab -- ceph up`.';

export const namespaceOf = (site: Site): string => `site-${site}`;

/** Ceph's image, whose rbd-mirror claims another version. The lab has only the one. */
export async function cephImageClaiming(version: string): Promise<string> {
  const base = recordedImages().find(({ name }) => name === CEPH_IMAGE);
  if (!base) throw new Error(NO_CEPH);
  const root = scratchFolder();
  const script = `case "$*" in *--version) echo 'ceph version ${version}';; *) exec /usr/bin/rbd-mirror "$@";; esac`;
  mkdirSync(join(root, 'usr/local/bin'), { recursive: true });
  writeFileSync(join(root, 'usr/local/bin/rbd-mirror'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const store = imageStore();
  const layers = [...base.layers, await store.addLayer(root).finally(clearScratch)];
  const image = { ...(await store.addImage(layers, { Env: [standardPath] })), name: `baton.local/ceph:${version}` };
  await together(existingNodes().map((node) => loadImages(node, [image])));
  return image.name;
}

async function provideImage(debian: DebianArchive, progress: Progress): Promise<void> {
  const image = await buildStandIn(imageStore(), cephImage, debian, progress);
  const images = [image, { ...image, name: RETAGGED_CEPH_IMAGE }];
  progress(`Loading ${CEPH_IMAGE} into the nodes`);
  recordImages(images);
  await together(existingNodes().map((node) => loadImages(node, images)));
}

async function provideSites(debian: DebianArchive, progress: Progress): Promise<void> {
  const programs = await cachedFolder('ceph', [assemblyVersion, cephServers], (root) =>
    assembleRoot(root, cephServers, debian, progress),
  );
  mkdirSync(state.ceph, { recursive: true });
  rmSync(programsLink, { force: true });
  symlinkSync(programs, programsLink);
  progress('Starting two Ceph sites, and waiting until they serve');
  await together(SITES.map(startSite));
  const items = SITES.flatMap((site) => [
    restrictedNamespace(namespaceOf(site)),
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'ceph', namespace: namespaceOf(site), labels: { [LABEL.watch]: '' } },
      stringData: accessTo(site),
    },
  ]);
  await applyObjects(items);
}

/** Starts both sites, or whichever is stopped. */
export async function cephUp(progress: Progress = () => {}): Promise<void> {
  assertUp();
  await exclusively(async () => {
    const debian = new DebianArchive(progress);
    await together([provideImage(debian, progress), provideSites(debian, progress)]).finally(clearScratch);
  });
  progress(`Ceph is up. Each of ${SITES.map(namespaceOf).join(' and ')} has the Secret ceph, and the pool rbd`);
}

/** Removes both sites with their data. */
export async function cephDown(): Promise<void> {
  assertUp();
  await together(SITES.map(stopSite));
  rmSync(state.ceph, { recursive: true, force: true });
}

/** Runs one of Ceph's programs as the site's admin. It sees none of this machine's files. */
export function onSite(site: Site, argv: readonly string[]): Command {
  assertUp();
  if (!hasSite(site)) throw new Error(NO_CEPH);
  return command(inSite(site, argv));
}
