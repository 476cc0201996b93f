/** One plan for each object that users make and that the manifests concern. */
import type { Cluster } from '../../api/cluster.ts';
import type { Engine } from '../../api/engine.ts';
import { engines } from '../../api/engine.ts';
import type { Operation } from '../../api/operation.ts';
import { judge } from '../../clusters/validation.ts';
import type { KubeObject } from '../../kube/objects.ts';
import type { Api } from '../api.ts';
import type { Finding } from '../manifests/finding.ts';
import { isError } from '../manifests/finding.ts';
import type { Manifest } from '../manifests/objects.ts';
import { located } from '../manifests/objects.ts';
import type { Sound } from '../manifests/validation.ts';
import { locatedFailure, locatedFault } from '../manifests/validation.ts';
import type { TargetName } from '../target.ts';
import type { Change } from './changes.ts';
import type { Forecast } from './forecast.ts';
import { forecast } from './forecast.ts';
import { loadPresent, rootNameOf } from './present.ts';
import type { Proposal } from './proposal.ts';
import { propose } from './proposal.ts';

export interface Plan extends Omit<Forecast, 'failures'> {
  kind: string;
  name: string;
  namespace?: string;
  outcome: 'Completes' | 'Held' | 'Refused';
  objects: { kind: string; name: string; action: 'create' | 'update' | 'none'; changes: Change[] }[];
}

type Subject = Pick<Plan, 'kind' | 'name' | 'namespace'>;

interface Planned {
  plan: Plan;
  findings: Finding[];
}

const NOTHING = { steps: [], memberSets: [], holds: [], warnings: [], notes: [] };
const PINNED = 'No member restarts: each Cluster keeps what it pinned, until its version changes or it is upgraded.';
const NOT_FORECAST: Partial<Record<string, string>> = {
  RbdMirror: 'Only the API server checked this. What an RbdMirror does turns on Ceph, and is not forecast.',
  Backup: 'Only the API server checked this. A Backup restarts no member.',
};

/** An Operation, or a MemberSet that has a Cluster, belongs to the plan of the object that users made. */
async function subjectOf(api: Api, { wanted }: Proposal): Promise<Subject> {
  const { namespace } = wanted.metadata;
  const { kind = 'Cluster', name } =
    wanted.kind === 'Operation' ? (wanted as Operation).spec.target : { kind: wanted.kind, ...wanted.metadata };
  if (kind !== 'MemberSet') return { kind, name, namespace };
  return { ...(await rootNameOf({ ...api, namespace: namespace ?? api.namespace }, { kind, name })), namespace };
}

function clusterFindings({ manifest, wanted }: Proposal, known: Engine[]): Finding[] {
  const verdict = wanted.kind === 'Cluster' ? judge(wanted as Cluster, known) : { faults: [] };
  return 'faults' in verdict ? verdict.faults.map((fault) => locatedFault(manifest, fault)) : [];
}

async function planFor(api: Api, subject: Subject, proposals: Proposal[], known: Engine[]): Promise<Planned> {
  const objects = proposals.map(({ live, wanted, changes }): Plan['objects'][number] => ({
    kind: wanted.kind,
    name: wanted.metadata.name,
    action: live ? (changes.length > 0 ? 'update' : 'none') : 'create',
    changes: live ? changes : [],
  }));
  const findings = proposals.flatMap((one) =>
    one.findings.some(isError) ? one.findings : [...one.findings, ...clusterFindings(one, known)],
  );
  if (findings.some(isError)) return { plan: { ...subject, outcome: 'Refused', objects, ...NOTHING }, findings };
  if (subject.kind === 'Engine') {
    const notes = objects.some(({ action }) => action === 'update') ? [PINNED] : [];
    return { plan: { ...subject, outcome: 'Completes', objects, ...NOTHING, notes }, findings };
  }
  const note = NOT_FORECAST[subject.kind];
  if (note !== undefined)
    return { plan: { ...subject, outcome: 'Completes', objects, ...NOTHING, notes: [note] }, findings };
  const present = await loadPresent({ ...api, namespace: subject.namespace ?? api.namespace }, subject as TargetName);
  const edits = proposals.filter(({ live, changes }) => !live || changes.length > 0).map(({ wanted }) => wanted);
  const { failures, notes, ...rest } = forecast({ ...present, objects: [...known, ...present.objects] }, edits);
  const refusals = proposals.flatMap(({ manifest, wanted }) =>
    failures
      .filter(({ name }) => wanted.kind === 'Operation' && name === wanted.metadata.name)
      .map(({ message }) => locatedFailure(manifest, message)),
  );
  const outcome = refusals.length > 0 ? 'Refused' : rest.holds.length > 0 ? 'Held' : 'Completes';
  const plan: Plan = { ...subject, outcome, objects, ...rest, notes: [...present.notes, ...notes] };
  return { plan, findings: [...findings, ...refusals] };
}

function namespaceFindings({ namespace, isNamespaceGiven }: Api, manifest: Manifest): Finding[] {
  const written = manifest.resource.kind.namespaced && manifest.object?.metadata.namespace;
  if (!isNamespaceGiven || !written || written === namespace) return [];
  const message = `${written} is not the namespace that -n gives. Remove one of the two.`;
  return [located(manifest, { path: ['metadata', 'namespace'], message })];
}

export async function plansFor(
  api: Api,
  manifests: Sound<KubeObject>[],
): Promise<{ plans: Plan[]; findings: Finding[] }> {
  const misplaced = manifests.flatMap((manifest) => namespaceFindings(api, manifest));
  if (misplaced.length > 0) return { plans: [], findings: misplaced };
  const installed = await api.client.list(engines);
  const groups = new Map<string, { subject: Subject; proposals: Proposal[] }>();
  const known = new Map(installed.map((engine) => [engine.metadata.name, engine]));
  for (const manifest of manifests) {
    const { resource, object } = manifest;
    const namespace = resource.kind.namespaced ? object.metadata.namespace || api.namespace : undefined;
    const proposal = await propose(api, manifest, namespace);
    if (resource.kind === engines) known.set(object.metadata.name, proposal.wanted as Engine);
    const subject = await subjectOf(api, proposal);
    const key = JSON.stringify(subject);
    groups.set(key, { subject, proposals: [...(groups.get(key)?.proposals ?? []), proposal] });
  }
  const planned: Planned[] = [];
  for (const { subject, proposals } of groups.values())
    planned.push(await planFor(api, subject, proposals, [...known.values()]));
  return { plans: planned.map(({ plan }) => plan), findings: planned.flatMap(({ findings }) => findings) };
}
