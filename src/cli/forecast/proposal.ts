/** Each manifest as the API server would store it. */
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { ApiError, isConflict, isForbidden } from '../../kube/transport.ts';
import type { Api } from '../api.ts';
import type { Finding } from '../manifests/finding.ts';
import { located } from '../manifests/objects.ts';
import type { Sound } from '../manifests/validation.ts';
import { locatedFault } from '../manifests/validation.ts';
import type { Change } from './changes.ts';
import { changesBetween } from './changes.ts';
import { applied, authored, LAST_APPLIED } from './merging.ts';

/** Status changes often while a rollout is under way, and each change outdates the version that was read. */
const MAX_TRIES = 5;

export interface Proposal {
  manifest: Sound<KubeObject>;
  live: KubeObject | undefined;
  wanted: KubeObject;
  changes: Change[];
  findings: Finding[];
}

function refusalOf(manifest: Sound<KubeObject>, error: unknown): Finding {
  if (!(error instanceof ApiError) || ![400, 403, 404, 422].includes(error.code)) throw error;
  if (isForbidden(error)) {
    const message = `the API server would not let you apply this, so it has not checked it: ${error.message}`;
    return { ...located(manifest, { path: [], message }), severity: 'warning' };
  }
  const reason = error.message.replace(/^.*? is invalid: /, '').replace(/Invalid value: ("[^"]*": )?/, '');
  return locatedFault(manifest, reason);
}

function versionFindings(manifest: Sound<KubeObject>, live: KubeObject | undefined): Finding[] {
  const { resourceVersion } = manifest.object.metadata;
  if (!live || resourceVersion === undefined || resourceVersion === live.metadata.resourceVersion) return [];
  const message = 'the object has changed since this was saved, so kubectl apply would refuse it. Remove this line.';
  return [located(manifest, { path: ['metadata', 'resourceVersion'], message })];
}

export async function propose({ client }: Api, manifest: Sound<KubeObject>, namespace?: string): Promise<Proposal> {
  const kind = manifest.resource.kind as Kind;
  const { apiVersion, metadata } = manifest.object;
  const ref = { name: metadata.name, namespace };
  const blank = { apiVersion, kind: kind.kind, metadata: ref };
  for (let tries = 1; ; tries++) {
    const live = await client.get(kind, ref);
    const wanted = applied(live ?? blank, manifest.tree.value);
    const changes = changesBetween(authored(live), authored(wanted)).filter(
      ({ field }) => !field.endsWith(LAST_APPLIED),
    );
    const proposal = { manifest, live, wanted, changes, findings: versionFindings(manifest, live) };
    try {
      if (!live) await client.create(kind, wanted, { dryRun: true });
      else if (changes.length > 0) await client.replace(kind, wanted, { dryRun: true });
      return proposal;
    } catch (error) {
      if (!isConflict(error) || tries === MAX_TRIES)
        return { ...proposal, findings: [...proposal.findings, refusalOf(manifest, error)] };
    }
  }
}
