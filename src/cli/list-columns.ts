/** What `list` shows of each kind. */
import { backups } from '../api/backup.ts';
import type { Backup } from '../api/backup.ts';
import { clusters } from '../api/cluster.ts';
import type { Cluster } from '../api/cluster.ts';
import { engines } from '../api/engine.ts';
import type { Engine } from '../api/engine.ts';
import { memberSets } from '../api/member-set.ts';
import type { MemberSet } from '../api/member-set.ts';
import { operations, stateOf, verbOf } from '../api/operation.ts';
import type { Operation } from '../api/operation.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import type { SetSummary } from '../api/replication.ts';
import { BACKUPS_AT_RISK, remarksIn } from '../control/conditions.ts';
import { phaseOfSet } from '../control/phase.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { countOf } from './operation-state.ts';
import { withFlags } from './output/flag-names.ts';
import { sizeOf } from './output/units.ts';
import { wordFor } from './target.ts';

export type Cells = Record<string, string | undefined>;

/** An object's cells by their headings: those before AGE, and those that `-o wide` adds. */
type Columns<T> = (object: T) => [Cells, Cells];

function readiness(sets: Partial<SetSummary>[]): string {
  const sum = (field: 'readyReplicas' | 'replicas'): number =>
    sets.reduce((total, set) => total + (set[field] ?? 0), 0);
  return `${sum('readyReplicas')}/${sum('replicas')}`;
}

/** As kubectl shows a cordoned node. */
const withPause = (phase: string | undefined, { paused }: { paused?: boolean }): string =>
  [phase, paused && 'Paused'].filter(Boolean).join(',');

const clusterColumns: Columns<Cluster> = ({ spec, status }) => {
  const sets = Object.values(status?.components ?? {});
  const risks = remarksIn(status).flatMap(({ type }) => (type === BACKUPS_AT_RISK ? [type] : []));
  const LEADER = sets.flatMap(({ leader }) => leader ?? []).join(',');
  return [
    {
      ENGINE: spec.engine,
      VERSION: status?.pinned?.version,
      PHASE: [withPause(status?.phase, spec), ...risks].join(','),
      READY: readiness(sets),
      LEADER,
    },
    { OPERATION: status?.operations?.map(({ name }) => name).join(','), MESSAGE: status?.message },
  ];
};

const setColumns: Columns<MemberSet> = (set) => [
  { PHASE: withPause(phaseOfSet(set), set.spec), READY: readiness([set.status ?? {}]), LEADER: set.status?.leader },
  { OPERATION: set.status?.operations?.map(({ name }) => name).join(',') },
];

const mirrorColumns: Columns<RbdMirror> = ({ spec, status }) => [
  {
    PHASE: withPause(status?.phase, spec),
    READY: readiness([status?.daemons ?? {}]),
    CEPH: status?.cephVersion,
    POOLS: status?.pools?.map(({ name }) => name).join(','),
  },
  { OPERATION: status?.operations?.map(({ name }) => name).join(','), MESSAGE: status?.message },
];

const operationColumns: Columns<Operation> = (operation) => {
  const { spec, status } = operation;
  const TARGET = wordFor(spec.target);
  return [
    { TARGET, VERB: verbOf(operation), PHASE: stateOf(operation), PROGRESS: countOf(operation) },
    { REASON: status?.reason, MESSAGE: withFlags(status?.message ?? '') },
  ];
};

const backupColumns: Columns<Backup> = ({ spec, status }) => [
  {
    TARGET: wordFor(spec.target),
    PHASE: status?.phase,
    COMPLETED: status?.completionTime,
    SIZE: sizeOf(status?.storedBytes),
  },
  { MEMBER: status?.member, MESSAGE: status?.message },
];

const engineColumns: Columns<Engine> = ({ spec }) => [
  { DEFAULT: spec.defaultVersion, VERSIONS: spec.versions.map(({ version }) => version).join(',') },
  { COMPONENTS: Object.keys(spec.components).join(',') },
];

const COLUMNS = new Map<Kind, unknown>([
  [clusters, clusterColumns],
  [rbdMirrors, mirrorColumns],
  [memberSets, setColumns],
  [operations, operationColumns],
  [backups, backupColumns],
  [engines, engineColumns],
]);

export const cellsOf = (kind: Kind, object: KubeObject): [Cells, Cells] =>
  (COLUMNS.get(kind) as Columns<KubeObject>)(object);
