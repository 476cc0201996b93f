import { backups } from '../../api/backup.ts';
import type { Backup } from '../../api/backup.ts';
import { clusters } from '../../api/cluster.ts';
import type { Cluster } from '../../api/cluster.ts';
import { operations } from '../../api/operation.ts';
import type { Operation } from '../../api/operation.ts';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { openApi } from '../api.ts';
import { CliError, unknownName } from '../errors.ts';
import { aimedAt, inQueueOrder } from '../find-operations.ts';
import type { OutputFlags } from '../flags.ts';
import { commandLine, sentenceOf } from '../invocation.ts';
import { kindNamed, PLURALS } from '../kinds.ts';
import { cellsOf } from '../list-columns.ts';
import type { Cells } from '../list-columns.ts';
import { hintOn } from '../operation-state.ts';
import type { Arrears } from '../outdated.ts';
import { arrearsOf } from '../outdated.ts';
import { printDocument } from '../output/document.ts';
import { referenceTo } from '../output/objects.ts';
import { paintPhase } from '../output/phases.ts';
import { print, warn } from '../output/streams.ts';
import { table } from '../output/table.ts';
import { printable } from '../output/text.ts';
import { age } from '../output/units.ts';
import { parseTarget, wordFor } from '../target.ts';

interface ListFlags extends OutputFlags {
  allNamespaces?: boolean;
  selector?: string;
  outdated?: boolean;
  headers: boolean;
}

function backupsOf(target: string | undefined, all: Backup[]): Backup[] {
  const aimed = all.filter(({ spec }) => target === undefined || wordFor(spec.target) === wordFor(parseTarget(target)));
  return aimed.toSorted(
    (a, b) => Date.parse(a.metadata.creationTimestamp ?? '') - Date.parse(b.metadata.creationTimestamp ?? ''),
  );
}

function rowOf(kind: Kind, object: KubeObject, flags: ListFlags, arrears: Arrears | undefined): [string, string][] {
  const { name, namespace, creationTimestamp } = object.metadata;
  const [usual, wide] = cellsOf(kind, object);
  const cells: Cells = {
    ...(flags.allNamespaces && kind.namespaced && { NAMESPACE: namespace }),
    NAME: name,
    ...usual,
    ...(arrears && { NEWER: arrears.newer, 'OLD-AGENTS': arrears.oldAgents?.join('/') }),
    AGE: age(creationTimestamp, new Date()),
    ...(flags.output === 'wide' && wide),
  };
  return Object.entries(cells).map(([heading, text]) => [
    heading,
    (heading === 'PHASE' ? paintPhase : printable)(text || '<none>'),
  ]);
}

export async function list(word: string | undefined, target: string | undefined, flags: ListFlags): Promise<void> {
  const kind = kindNamed(word ?? clusters.plural);
  if (!kind) throw unknownName('Baton', 'kind', word ?? '', PLURALS);
  if (target !== undefined && kind !== operations && kind !== backups)
    throw new CliError(
      `only operations and backups are listed by target. To see one Cluster: ${commandLine(['status', target], flags)}`,
    );
  if (target !== undefined && flags.allNamespaces) throw new CliError('a target is in one namespace: leave out -A');
  if (flags.outdated && kind !== clusters) throw new CliError('only clusters are listed with --outdated');
  const api = await openApi(flags);
  const namespace = flags.allNamespaces || !kind.namespaced ? undefined : api.namespace;
  const listed = await api.client.list(kind, { namespace, labelSelector: flags.selector });
  const found = kind === backups ? backupsOf(target, listed as Backup[]) : listed;
  const all = kind === operations ? inQueueOrder(found as Operation[]) : undefined;
  const queued = all && target !== undefined ? await aimedAt(api, parseTarget(target), all) : all;
  const outdated = flags.outdated ? await arrearsOf(api, found as Cluster[], namespace) : undefined;
  const items = queued ?? (outdated ? [...outdated.keys()] : found);
  if (flags.output === 'json' || flags.output === 'yaml')
    return printDocument({ apiVersion: 'v1', kind: 'List', items }, flags.output);
  if (flags.output === 'name') return print(...items.map(referenceTo));
  const rows = items.map((item) => rowOf(kind, item, flags, outdated?.get(item as Cluster)));
  if (!rows[0])
    return warn(
      `No ${outdated ? 'outdated ' : ''}${kind.kind}s found${target ? ` on ${target}` : ''}${namespace ? ` in namespace ${namespace}` : ''}.`,
    );
  const header = flags.headers ? [rows[0].map(([heading]) => heading)] : [];
  print(...table([...header, ...rows.map((row) => row.map(([, text]) => text))]));
  if (outdated) warn('An upgrade takes the newer version. It also replaces the agents, as a restart does.');
  for (const one of queued ?? []) {
    const hint = hintOn(one, flags.allNamespaces ? { ...flags, namespace: one.metadata.namespace } : flags);
    if (hint) warn(sentenceOf(hint));
  }
}
