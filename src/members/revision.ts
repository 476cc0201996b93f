import { imagesOf } from '../api/actions.ts';
import type { MemberSetSpec, RevisionInputs } from '../api/member-set.ts';
import { DEFAULT_TLS_MODE } from '../api/tls.ts';
import { digestOf, isSameJson } from '../base/json.ts';
import { listOf } from '../base/wording.ts';
import { engineAmong } from './engine-container.ts';

const revisions = new WeakMap<RevisionInputs, string>();

/** Takes a spec, or what it gave before. */
export function revisionInputsOf(source: RevisionInputs & Pick<MemberSetSpec, 'actions' | 'tls'>): RevisionInputs {
  const { template, startupParameters = {}, restartedAt, version, actionImages = imagesOf(source.actions) } = source;
  const { tlsMode = source.tls?.mode ?? DEFAULT_TLS_MODE } = source;
  return {
    template: { spec: template.spec },
    startupParameters,
    restartedAt,
    version,
    ...(actionImages.length > 0 && { actionImages }),
    ...(tlsMode !== DEFAULT_TLS_MODE && { tlsMode }),
  };
}

/** Hashes what was asked for and not the pod, so that neither a new operator nor an admission webhook changes it. */
export function revisionOf(inputs: RevisionInputs): string {
  const revision = revisions.get(inputs) ?? digestOf(revisionInputsOf(inputs));
  revisions.set(inputs, revision);
  return revision;
}

function templateDifferences(before: RevisionInputs, after: RevisionInputs): string[] {
  const flattened = ({ template: { spec } }: RevisionInputs): Record<string, unknown> => ({
    ...spec,
    ...engineAmong(spec.containers),
    containers: spec.containers.filter(({ name }) => name !== 'engine'),
  });
  const [a, b] = [flattened(before), flattened(after)];
  return Object.keys({ ...a, ...b }).filter((field) => !isSameJson(a[field], b[field]));
}

export function describeDifference(before: RevisionInputs, after: RevisionInputs): string {
  const parameters = Object.keys({ ...before.startupParameters, ...after.startupParameters });
  const changed = [
    ...(before.restartedAt === after.restartedAt ? [] : ['restartedAt']),
    ...(before.version === after.version ? [] : ['the version']),
    ...(before.tlsMode === revisionInputsOf(after).tlsMode ? [] : ['tls.mode']),
    ...parameters.filter((name) => before.startupParameters?.[name] !== after.startupParameters?.[name]),
    ...templateDifferences(before, after),
    ...(isSameJson(before.actionImages, revisionInputsOf(after).actionImages) ? [] : ["the actions' images"]),
  ];
  return changed.length > 0 ? `${listOf(changed)} changed` : 'the spec went back to an earlier revision';
}
