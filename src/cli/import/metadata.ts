/** Carries names, labels and annotations over, without those of the old owner. */
import { LABEL } from '../../api/names.ts';
import { API_VERSION } from '../../api/schema.ts';
import type { Field } from './field.ts';
import { Unfit } from './field.ts';
import { pruned } from './pruning.ts';

const BOOKKEEPING = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'];
const OF_OLD_OWNER =
  /(^|\.)(cnpg\.io|kubeblocks\.io|emqx\.io|rook\.io|helm\.sh|argoproj\.io|fluxcd\.io|kubectl\.kubernetes\.io)\//;

export function nameOf(source: Field): string {
  const name = source.at('metadata', 'name').text();
  if (name === undefined) throw new Unfit(source.at('metadata', 'name'), 'is required, as text.');
  return name;
}

/** What says which object it is, or was written by a server, is no setting. */
export function takeIdentity(source: Field): void {
  for (const name of ['apiVersion', 'kind', 'status']) source.at(name).whole();
  for (const name of ['name', 'namespace', 'finalizers', ...BOOKKEEPING]) source.at('metadata', name).whole();
  source.at('metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration').whole();
}

function withoutOldOwners(map: Field, ownKeys: string[] = []): Record<string, string> {
  const entries = map.items().flatMap((entry): [string, string][] => {
    if (ownKeys.includes(entry.key)) return entry.leave('Baton sets this label itself.') ?? [];
    if (!OF_OLD_OWNER.test(entry.key)) return [[entry.key, entry.text() ?? '']];
    if (!entry.isTaken) entry.leave('it is for the old owner.');
    return [];
  });
  return Object.fromEntries(entries);
}

export const podMetadataOf = (holder: Field): object => ({
  labels: withoutOldOwners(holder.at('labels'), [LABEL.name, LABEL.instance, LABEL.appComponent, LABEL.managedBy]),
  annotations: withoutOldOwners(holder.at('annotations')),
});

export function batonObject(kind: string, source: Field, spec: object, name = nameOf(source)): object {
  const metadata = source.at('metadata');
  const [labels, annotations] = ['labels', 'annotations'].map((map) => withoutOldOwners(metadata.at(map)));
  const namespace = metadata.at('namespace').text();
  return pruned({ apiVersion: API_VERSION, kind, metadata: { name, namespace, labels, annotations }, spec }) as object;
}

export function secretNamed(field: Field): string | undefined {
  const name = field.text();
  if (name !== undefined) field.remark(`give the Secret ${name} the label ${LABEL.watch}.`);
  return name;
}
