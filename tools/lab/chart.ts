import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pods, secrets } from '../../src/kube/kinds.ts';
import type { Client } from '../../src/kube/client.ts';
import type { Pod } from '../../src/kube/objects.ts';
import type { OperatorImage } from '../image/operator-image.ts';
import { runClient, withAdmin } from './cluster/api.ts';
import { deploymentKind } from './cluster/kinds.ts';
import { repositoryRoot } from './paths.ts';
import { waitFor } from './system/wait.ts';

const chart = join(repositoryRoot, 'charts', 'baton');
const namespace = 'baton-system';

/** Helm installs CRDs but never upgrades them. */
export async function applyCrds(): Promise<void> {
  const files = ['--filename', join(chart, 'crds')];
  await runClient(['kubectl', 'apply', '--server-side', '--force-conflicts', ...files]);
  await runClient(['kubectl', 'wait', '--for=condition=Established', '--timeout=60s', ...files]);
}

export async function installChart({ repository, tag }: Pick<OperatorImage, 'repository' | 'tag'>): Promise<void> {
  await withAdmin(forgetInterruptedReleases);
  const release = ['baton', chart, '--namespace', namespace, '--create-namespace', '--skip-crds'];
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

export async function applyManifest(file: string): Promise<void> {
  await runClient(['kubectl', 'apply', '--server-side', '--force-conflicts', '--filename', file]);
}

export function awaitOperator(): Promise<void> {
  return withAdmin((client) => waitFor('Deployment baton-operator', 120_000, () => whyNotRolledOut(client)));
}

/** Helm refuses to touch a release whose last install was killed halfway. */
async function forgetInterruptedReleases(client: Client): Promise<void> {
  const labelSelector = 'owner=helm,name=baton,status in (pending-install,pending-upgrade)';
  for (const { metadata } of await client.list(secrets, { namespace, labelSelector })) {
    await client.remove(secrets, metadata);
  }
}

async function whyNotRolledOut(client: Client): Promise<string | undefined> {
  const deployment = await client.get(deploymentKind, { namespace, name: 'baton-operator' });
  if (!deployment) throw new Error(`The chart made no Deployment baton-operator in ${namespace}.`);
  const { metadata, spec, status = {} } = deployment;
  const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
  if (status.observedGeneration === metadata.generation && counts.every((n) => n === spec.replicas)) return undefined;
  const states = (await client.list(pods, { namespace })).map(describePod).join('; ') || 'it has no pod';
  return `${states}. See \`npm run lab -- run kubectl -n ${namespace} logs deployment/baton-operator\`.`;
}

function describePod({ metadata, status }: Pod): string {
  const container = status?.containerStatuses?.[0];
  const state = container?.state?.waiting?.reason ?? status?.phase;
  return `${metadata.name} is ${state}${container?.ready ? '' : ' and not ready'}`;
}
