import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_NAMESPACE as namespace, restrictedNamespace } from '../../src/install/manifest.ts';
import { whyNotRolledOut } from '../../src/install/rollout.ts';
import { kindOf, secrets } from '../../src/kube/kinds.ts';
import type { Client } from '../../src/kube/client.ts';
import type { OperatorImage } from '../image/operator-image.ts';
import { applyManifest, runClient, withAdmin } from './cluster/api.ts';
import { repositoryRoot } from './paths.ts';
import { waitFor } from './system/wait.ts';

const chart = join(repositoryRoot, 'charts', 'baton');

/** Quicker than the chart's hook, and needs no node. */
export async function applyCrds(): Promise<void> {
  const crds = join(chart, 'crds');
  await applyManifest(crds);
  await runClient(['kubectl', 'wait', '--for=condition=Established', '--timeout=60s', '--filename', crds]);
}

export async function installChart({ repository, tag }: Pick<OperatorImage, 'repository' | 'tag'>): Promise<void> {
  const home = restrictedNamespace(namespace);
  await withAdmin((client) => client.apply(kindOf(home), home).then(() => forgetInterruptedReleases(client)));
  const release = ['baton', chart, '--namespace', namespace, '--skip-crds', '--no-hooks'];
  const values = ['--set-string', `image.repository=${repository}`, '--set-string', `image.tag=${tag}`];
  // Forcing takes back the fields that a test or a user has edited since.
  await runClient(['helm', 'upgrade', '--install', ...release, ...values, '--force-conflicts']);
}

/** The Engines that are written in YAML alone, and are no part of the chart. */
export async function applyExampleEngines(): Promise<void> {
  const examples = join(repositoryRoot, 'examples');
  for (const file of readdirSync(examples).filter((name) => name.endsWith('-engine.yaml'))) {
    await applyManifest(join(examples, file));
  }
}

export function awaitOperator(): Promise<void> {
  return withAdmin((client) => waitFor('Deployment baton-operator', 120_000, () => whyNotRolledOut(client, namespace)));
}

/** Helm refuses to touch a release whose last install was killed halfway. */
async function forgetInterruptedReleases(client: Client): Promise<void> {
  const labelSelector = 'owner=helm,name=baton,status in (pending-install,pending-upgrade)';
  for (const { metadata } of await client.list(secrets, { namespace, labelSelector })) {
    await client.remove(secrets, metadata);
  }
}
