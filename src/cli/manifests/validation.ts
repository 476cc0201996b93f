/** What the operator would refuse in objects that the API server accepts. */
import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import type { Engine } from '../../api/engine.ts';
import { engines } from '../../api/engine.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { memberSets } from '../../api/member-set.ts';
import type { Operation } from '../../api/operation.ts';
import { operations } from '../../api/operation.ts';
import { judge } from '../../clusters/validation.ts';
import { builtInEngines } from '../../engines/definitions.ts';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import { Failure, orFailure } from '../../operations/failure.ts';
import { isCluster } from '../../operations/target.ts';
import { handlerOf } from '../../operations/verbs/handlers.ts';
import type { Finding } from './finding.ts';
import { quoted } from './finding.ts';
import { suggestion } from './issues.ts';
import type { Manifest, Reading } from './objects.ts';
import { located, readObjects } from './objects.ts';
import type { Source } from './sources.ts';
import { nearestAt, pathOf } from './tree.ts';

export type Sound<T extends KubeObject> = Manifest<T> & { object: T };

export const isSound = (manifest: Manifest): manifest is Sound<KubeObject> => manifest.object !== undefined;

function allOf<T extends KubeObject>(kind: Kind<T>, manifests: Manifest[]): Sound<T>[] {
  return manifests.filter((one): one is Sound<T> => one.resource.kind === kind && isSound(one));
}

/** The operator's faults begin with their field. */
export function locatedFault(manifest: Manifest, fault: string): Finding {
  const [, field, message = fault] = /^(spec\..*?): (.*)$/s.exec(fault) ?? [];
  return located(manifest, { path: field === undefined ? [] : pathOf(manifest.tree, field), message });
}

/** An Operation's failure names a field below `spec`, if any. */
export function locatedFailure(manifest: Manifest, message: string): Finding {
  const [verb] = /^\w+(?=[.:])/.exec(message) ?? [];
  const isOwnField = verb !== undefined && nearestAt(manifest.tree, ['spec']).children?.has(verb);
  return isOwnField ? locatedFault(manifest, `spec.${message}`) : located(manifest, { path: [], message });
}

function clusterFindings(manifest: Sound<Cluster>, known: Engine[]): Finding[] {
  const { engine } = manifest.object.spec;
  const names = [...new Set(known.map(({ metadata }) => metadata.name))].toSorted();
  if (!names.includes(engine)) {
    const fix = `${suggestion(engine, names)} For an Engine of your own, give its file with another -f.`;
    return [located(manifest, { path: ['spec', 'engine'], message: `no Engine is named ${quoted(engine)}. ${fix}` })];
  }
  const verdict = judge(manifest.object, known);
  return 'faults' in verdict ? verdict.faults.map((fault) => locatedFault(manifest, fault)) : [];
}

/** As far as its target's manifest can tell. Which members there are, and how they are, takes a cluster. */
function operationFindings(manifest: Sound<Operation>, targets: (Cluster | MemberSet)[], known: Engine[]): Finding[] {
  const { metadata, spec } = manifest.object;
  const key = keyOf({ metadata: { ...metadata, name: spec.target.name } });
  const object = targets.findLast((one) => one.kind === (spec.target.kind ?? 'Cluster') && keyOf(one) === key);
  const handler = handlerOf(manifest.object);
  if (!object || !handler) return [];
  const engine = known.find((one) => isCluster(object) && one.metadata.name === object.spec.engine);
  const failure = orFailure(() => handler.verb.check(handler.fields, { object, engine, sets: [] }));
  return failure instanceof Failure ? [locatedFailure(manifest, failure.message)] : [];
}

export function repetitions(manifests: Manifest[]): Finding[] {
  const seen = new Map<string, Manifest>();
  return manifests.flatMap((manifest): Finding[] => {
    const { file, tree, object } = manifest;
    if (!object || 'generateName' in object.metadata) return [];
    const key = `${object.kind} ${keyOf(object)}`;
    const earlier = seen.get(key);
    seen.set(key, manifest);
    if (!earlier) return [];
    const message = `${key} is also at ${earlier.file}:${earlier.tree.line}, and this one would replace it.`;
    return [{ severity: 'warning', file, line: tree.line, message }];
  });
}

/** An Engine in the files stands in for a built-in one of the same name. */
export function validateSources(sources: Source[]): Reading {
  const { manifests, findings } = readObjects(sources);
  const given = allOf(engines, manifests).map(({ object }) => object);
  const known = [...given.toReversed(), ...builtInEngines];
  // What is wrong with these has been said, and nothing can be judged by them.
  const unsound = manifests
    .filter(({ resource, object }) => resource.kind === engines && !object)
    .map(({ tree }) => nearestAt(tree, ['metadata', 'name']).value);
  const judged = allOf(clusters, manifests).filter(({ object }) => !unsound.includes(object.spec.engine));
  const verdicts = new Map(judged.map((manifest) => [manifest.object, clusterFindings(manifest, known)]));
  const targets = [
    ...[...verdicts].flatMap(([cluster, faults]) => (faults.length === 0 ? [cluster] : [])),
    ...allOf(memberSets, manifests).map(({ object }) => object),
  ];
  return {
    manifests,
    findings: [
      ...findings,
      ...repetitions(manifests),
      ...[...verdicts.values()].flat(),
      ...allOf(operations, manifests).flatMap((manifest) => operationFindings(manifest, targets, known)),
    ],
  };
}
