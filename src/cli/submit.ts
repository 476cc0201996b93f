import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Api } from './api.ts';
import type { SubmitFlags } from './flags.ts';
import { printObject, referenceTo } from './output/objects.ts';
import { print } from './output/streams.ts';

/** The manifest is printed without what the server would add, so that it can be kept and applied. */
export function printDryRun(manifest: KubeObject, flags: SubmitFlags): void {
  if (flags.output) printObject(manifest, flags.output);
  else print(`${referenceTo(manifest)} would be created (dry run)`);
}

export function store<T extends KubeObject>(api: Api, kind: Kind<T>, manifest: T, dryRun: boolean): Promise<T> {
  return api.client.create(
    kind,
    { ...manifest, metadata: { ...manifest.metadata, namespace: api.namespace } },
    { dryRun },
  );
}

/** Creates it and says so. With `-o`, an object that is followed is printed at its end instead. */
export async function submit<T extends KubeObject>(
  api: Api,
  kind: Kind<T>,
  manifest: T,
  flags: SubmitFlags,
): Promise<T> {
  const created = await store(api, kind, manifest, false);
  if (!flags.output) print(`${referenceTo(created)} created`);
  else if (!flags.wait) printObject(created, flags.output);
  return created;
}
