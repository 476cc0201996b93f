/** Finds Baton's objects among the documents, and checks each by itself. */
import type { Cluster } from '../../api/cluster.ts';
import { resources } from '../../api/resources.ts';
import type { Resource } from '../../api/schema.ts';
import { API_VERSION, GROUP } from '../../api/schema.ts';
import { isMapping } from '../../base/json.ts';
import { nearest } from '../../base/wording.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { admissionFaults } from './admission.ts';
import { readDocuments } from './documents.ts';
import type { Fault, Finding } from './finding.ts';
import { fieldOf, quoted } from './finding.ts';
import { suggestion } from './issues.ts';
import { storageSlips } from './slips.ts';
import type { Source } from './sources.ts';
import type { Tree } from './tree.ts';
import { nearestAt } from './tree.ts';

export interface Manifest<T extends KubeObject = KubeObject> {
  file: string;
  tree: Tree;
  resource: Resource;
  /** Without status, and without the spec's fields that have a fault. Unset if what is left is no object of its kind. */
  object: T | undefined;
}

export interface Reading {
  manifests: Manifest[];
  findings: Finding[];
}

const KINDS = resources.map(({ kind }) => kind.kind);

export function located({ file, tree }: Pick<Manifest, 'file' | 'tree'>, { path, message }: Fault): Finding {
  return { severity: 'error', file, line: nearestAt(tree, path).line, field: fieldOf(path) || undefined, message };
}

/** A field that is null is one that is not set. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== null);
  return Object.fromEntries(entries.map(([name, child]) => [name, withoutNulls(child)]));
}

export function itemsOf(tree: Tree): Tree[] {
  const { kind, items } = isMapping(tree.value) ? tree.value : {};
  if (typeof kind !== 'string' || !kind.endsWith('List') || !(Array.isArray(items) || items === null)) return [tree];
  return [...(nearestAt(tree, ['items']).children?.values() ?? [])].flatMap(itemsOf);
}

/** Other operators have a Cluster too, so a kind alone does not make an object Baton's. */
function isMeantForBaton(apiVersion: string, kind: string): boolean {
  const [group = ''] = apiVersion.split('/');
  const isClose = !apiVersion.includes('/') || /^baton\b/i.test(group) || nearest(group, [GROUP]) !== undefined;
  return group === GROUP || (KINDS.includes(kind) && isClose);
}

function identityFaults(value: unknown): Fault[] {
  if (!isMapping(value)) {
    const fix = Array.isArray(value) ? ' Put --- between the items, or make them the items of a List.' : '';
    return [{ path: [], message: `expected an object with apiVersion and kind.${fix}` }];
  }
  const missing = ['apiVersion', 'kind'].filter((field) => typeof value[field] !== 'string' || value[field] === '');
  if (missing.length > 0) {
    return missing.map((field) => {
      const misspelt = Object.keys(value).find((name) => name !== field && nearest(name, [field]));
      if (misspelt !== undefined) return { path: [misspelt], message: `unknown field. Did you mean ${field}?` };
      return { path: [field], message: 'is required, as text.' };
    });
  }
  const { apiVersion, kind } = value as unknown as KubeObject;
  if (!isMeantForBaton(apiVersion, kind)) return [];
  const faults: Fault[] = [];
  if (apiVersion !== API_VERSION)
    faults.push({ path: ['apiVersion'], message: `${quoted(apiVersion)} is not served. Write ${API_VERSION}.` });
  if (!KINDS.includes(kind))
    faults.push({ path: ['kind'], message: `Baton has no kind ${quoted(kind)}. ${suggestion(kind, KINDS)}` });
  return faults;
}

/** So that the checks which need a whole object can still say what else is wrong. */
function soundPartOf(value: unknown, faults: Fault[], { spec: schema }: Resource): KubeObject | undefined {
  const object = structuredClone(value) as KubeObject & { spec?: unknown; status?: unknown };
  delete object.status;
  for (const { path } of faults.filter((fault) => fault.path[0] === 'spec')) {
    const holder = path.slice(0, -1).reduce<unknown>((outer, step) => Reflect.get(Object(outer), step), object);
    if (isMapping(holder)) delete holder[path.at(-1) ?? ''];
  }
  return typeof object.metadata?.name === 'string' && schema.safeParse(object.spec).success ? object : undefined;
}

/** Deleting a component's last line leaves a null, which Kubernetes drops. For an optional tier that is its removal. */
function emptyComponents(file: string, tree: Tree): Finding[] {
  const components: unknown = Reflect.get(Object(Reflect.get(Object(tree.value), 'spec')), 'components');
  return Object.entries(isMapping(components) ? components : {})
    .filter(([, component]) => component === null)
    .map(([name]) => {
      const message = 'with nothing after it, this is left out, and an optional tier is removed. Write {} to keep it.';
      return { ...located({ file, tree }, { path: ['spec', 'components', name], message }), severity: 'warning' };
    });
}

function readObject(file: string, tree: Tree): Reading {
  const errors = (faults: Fault[]): Finding[] => faults.map((fault) => located({ file, tree }, fault));
  const unidentified = identityFaults(tree.value);
  if (unidentified.length > 0) return { manifests: [], findings: errors(unidentified) };

  const value = withoutNulls(tree.value) as KubeObject;
  const resource = resources.find(({ kind }) => value.apiVersion === API_VERSION && kind.kind === value.kind);
  if (!resource) {
    const message = `skipped ${value.kind.slice(0, 80)} (${value.apiVersion.slice(0, 80)}), which is not Baton's.`;
    return { manifests: [], findings: [{ severity: 'note', file, line: tree.line, message }] };
  }
  const { name, generateName } = (isMapping(value.metadata) ? value.metadata : {}) as Record<string, unknown>;
  const remarks: Finding[] = [];
  if (name === undefined && typeof generateName === 'string' && value.kind === 'Operation') {
    value.metadata.name = `${generateName}xxxxx`;
    const fault = { path: ['metadata', 'generateName'], message: 'kubectl apply refuses this. Use kubectl create.' };
    remarks.push({ ...located({ file, tree }, fault), severity: 'warning' });
  }
  if (value.kind === 'Cluster') remarks.push(...emptyComponents(file, tree));
  const faults = admissionFaults(resource, value, tree);
  const manifest = { file, tree, resource, object: soundPartOf(value, faults, resource) };
  const slips = value.kind === 'Cluster' && faults.length === 0 ? storageSlips(manifest.object as Cluster) : [];
  remarks.push(...slips.map((slip): Finding => ({ ...located({ file, tree }, slip), severity: 'warning' })));
  return { manifests: [manifest], findings: [...remarks, ...errors(faults)] };
}

function readSource(source: Source): Reading[] {
  const { file } = source;
  if ('failure' in source) return [{ manifests: [], findings: [{ severity: 'error', file, message: source.failure }] }];
  const { trees, findings } = readDocuments(file, source.text);
  return [{ manifests: [], findings }, ...trees.flatMap(itemsOf).map((tree) => readObject(file, tree))];
}

export function readObjects(sources: Source[]): Reading {
  const readings = sources.flatMap(readSource);
  const manifests = readings.flatMap((reading) => reading.manifests);
  const findings = readings.flatMap((reading) => reading.findings);
  if (manifests.length + findings.length > 0) return { manifests, findings };
  return { manifests, findings: sources.map(({ file }) => ({ severity: 'error', file, message: 'holds no object.' })) };
}
