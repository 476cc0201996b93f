import type { Cluster } from '../../api/cluster.ts';
import { isMapping } from '../../base/json.ts';
import { listOf } from '../../base/wording.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { keyOf } from '../../kube/objects.ts';
import { readDocuments } from '../manifests/documents.ts';
import type { Fault, Finding } from '../manifests/finding.ts';
import { isError, quoted } from '../manifests/finding.ts';
import { itemsOf, located } from '../manifests/objects.ts';
import type { Source } from '../manifests/sources.ts';
import type { Tree } from '../manifests/tree.ts';
import { validateSources } from '../manifests/validation.ts';
import { cloudNativePg } from './cloudnativepg.ts';
import { emqx } from './emqx.ts';
import { Field, Unfit } from './field.ts';
import type { Format } from './format.ts';
import { kubeBlocksCluster } from './kubeblocks-cluster.ts';
import { kubeBlocksMachine } from './kubeblocks-machine.ts';
import { kubeBlocksRequest } from './kubeblocks-request.ts';
import { takeIdentity } from './metadata.ts';
import { rook } from './rook.ts';

const FORMATS = [kubeBlocksMachine, kubeBlocksCluster, kubeBlocksRequest, ...emqx, ...rook, ...cloudNativePg];
const PLACEHOLDER = /^[^#\n]*\{\{-? *(\.(Values|Release|Chart)\b|include |template |toYaml )/m;

interface Input {
  file: string;
  tree: Tree;
  source: Field;
  format: Format | undefined;
}

/** A warning is a field that is left out. A note is what changes although it was carried over. */
export interface Conversion {
  objects: object[];
  findings: Finding[];
}

const groupOf = (apiVersion: unknown): string | undefined => String(apiVersion).split('/')[0];

const findingsOf = (input: Input, severity: Finding['severity'], faults: Fault[]): Finding[] =>
  faults.map((fault) => ({ ...located(input, fault), severity }));

function read(from: Source): { inputs: Input[]; findings: Finding[] } {
  const { file } = from;
  if ('failure' in from) return { inputs: [], findings: [{ severity: 'error', file, message: from.failure }] };
  const { trees, findings } = readDocuments(file, from.text);
  const template = PLACEHOLDER.exec(from.text);
  if (template) {
    const line = from.text.slice(0, template.index).split('\n').length;
    const severity = findings.some(isError) ? 'error' : 'warning';
    findings.unshift({
      severity,
      file,
      line,
      message: 'this looks like a template. Render it first, as with helm template.',
    });
  }
  const inputs = trees.flatMap(itemsOf).map((tree) => {
    const source = new Field(tree);
    const [kind, group] = [source.at('kind').value, groupOf(source.at('apiVersion').value)];
    const format = FORMATS.find((one) => one.kind === kind && one.apiVersions.map(groupOf).includes(group));
    return { file, tree, source, format };
  });
  return { inputs, findings };
}

function convert(input: Input, all: Input[]): object[] {
  const { source, format, tree } = input;
  const [kind, apiVersion] = [source.at('kind'), source.at('apiVersion')];
  if (!isMapping(tree.value) || !kind.isSet || !apiVersion.isSet)
    throw new Unfit(source, 'expected an object with apiVersion and kind.');
  if (format && !format.apiVersions.includes(String(apiVersion.value)))
    throw new Unfit(apiVersion, `${quoted(apiVersion.value)} is not known. Baton reads ${listOf(format.apiVersions)}.`);
  const namespaceOf = (one: Field): unknown => one.at('metadata', 'namespace').value;
  const sources = all.map((one) => one.source).filter((one) => namespaceOf(one) === namespaceOf(source));
  const objects = format?.convert?.(source, (wanted) => sources.filter((one) => one.at('kind').value === wanted));
  if (objects) takeIdentity(source);
  return objects ?? [];
}

function reportOn(input: Input): Finding[] {
  const { source, format } = input;
  if (source.at('kind').isTaken) {
    const leftovers = source.leftovers().map(({ path, message }) => ({ path, message: `left out: ${message}` }));
    return [...findingsOf(input, 'warning', leftovers), ...findingsOf(input, 'note', source.remarks())];
  }
  const what = `skipped ${quoted(source.at('kind').value)} of ${quoted(source.at('apiVersion').value)}`;
  const why =
    source.at('kind').value === 'StatefulSet'
      ? 'a Cluster with bootstrap.adopt takes one over.'
      : 'Baton imports no such kind.';
  return findingsOf(input, format ? 'warning' : 'note', [{ path: [], message: `${what}: ${format?.alone ?? why}` }]);
}

/** An Engine can be given other versions, and a note has said so. */
function faultsIn(objects: object[]): Fault[] {
  if (objects.length === 0) return [];
  const { findings } = validateSources([
    { file: '', text: objects.map((object) => JSON.stringify(object)).join('\n---\n') },
  ]);
  return findings
    .filter((finding) => isError(finding) && finding.field !== 'spec.version')
    .map(({ field, message }) => ({
      path: [],
      message: `Baton would refuse what this becomes, so correct that. ${field}: ${message}`,
    }));
}

const identityOf = (made: object): string => `${(made as KubeObject).kind} ${keyOf(made as KubeObject)}`;

/** Defaults of the old operator's that are written out, and can cost data. */
function risksIn(made: object): Fault[] {
  const { retention, components = {} } = (made as Partial<Cluster>).spec ?? {};
  const isAsync = Object.values(components).some(({ durability }) => durability === 'Async');
  return [
    retention?.whenDeleted === 'Delete' && 'as before, deleting it deletes its volumes. Remove retention to keep them.',
    isAsync && 'as before, a failover can lose the last writes. Remove durability to get the strongest.',
  ].flatMap((message) => (message ? { path: [], message } : []));
}

export function convertSources(sources: Source[]): Conversion {
  const readings = sources.map(read);
  const inputs = readings.flatMap((reading) => reading.inputs);
  const findings = readings.flatMap((reading) => reading.findings);
  const objects: object[] = [];
  const sound = inputs.filter((input) => {
    try {
      const made = convert(input, inputs);
      const twin = made.find((one) => objects.some((other) => identityOf(other) === identityOf(one)));
      if (twin) throw new Unfit(input.source, `this becomes a second ${identityOf(twin)}. Remove or rename one.`);
      objects.push(...made);
      findings.push(...findingsOf(input, 'note', made.flatMap(risksIn)));
      findings.push(...findingsOf(input, 'error', faultsIn(made)));
      return true;
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      findings.push(located(input, error));
      return false;
    }
  });
  findings.push(...sound.flatMap(reportOn));
  if (objects.length === 0 && !findings.some(isError))
    findings.push(
      ...sources.map(({ file }): Finding => ({
        severity: 'error',
        file,
        message: 'holds nothing that Baton imports.',
      })),
    );
  return { objects, findings };
}
