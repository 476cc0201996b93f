/** Counts the Operations, Backups and changes of leader that the caches show ending. */
import type { Registry } from 'prom-client';
import { Counter, Histogram } from 'prom-client';
import { isOpen } from '../../api/backup.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { hasEnded, VERB_NAMES, verbOf } from '../../api/operation.ts';
import type { Sample } from '../../base/exposition.ts';
import { metric } from '../../base/exposition.ts';
import type { Caches } from '../../control/caches.ts';
import type { LeaderChangeKind } from '../../control/leader-change.ts';
import { leaderChangeBetween } from '../../control/leader-change.ts';
import type { Subject } from '../../control/subjects.ts';
import { labelsOf } from './state.ts';

const leaderChanges = metric('baton_leader_changes_total', 'Changes of leader that ended while this replica worked.');

const LONG_WORK_SECONDS = [1, 10, 60, 300, 1800, 7200, 28_800];

const secondsTaken = ({ startTime = '', completionTime = '' } = {}): number =>
  (Date.parse(completionTime) - Date.parse(startTime)) / 1000;

function kindsOpenTo({ status }: MemberSet): LeaderChangeKind[] {
  if (status?.record) return ['handover', 'failed_handover', 'failover'];
  return status?.roster?.leader === undefined ? [] : ['handover', 'election', 'planned_election'];
}

/** Every counter begins at 0, on a standby too, since Prometheus sees no increase in a series that is new. */
export class Outcomes {
  readonly #operations: Counter<'verb' | 'phase'>;
  readonly #operationDurations: Histogram<'verb'>;
  readonly #backups: Counter<'phase'>;
  readonly #backupDurations: Histogram;
  /** By the set's UID. */
  readonly #leaderChanges = new Map<string | undefined, Partial<Record<LeaderChangeKind, number>>>();

  constructor(registry: Registry) {
    const registers = [registry];
    this.#operations = new Counter({
      name: 'baton_operations_finished_total',
      help: 'Operations that ended while this replica worked.',
      labelNames: ['verb', 'phase'],
      registers,
    });
    this.#operationDurations = new Histogram({
      name: 'baton_operation_duration_seconds',
      help: 'How long Operations ran that succeeded.',
      labelNames: ['verb'],
      buckets: LONG_WORK_SECONDS,
      registers,
    });
    this.#backups = new Counter({
      name: 'baton_backups_finished_total',
      help: 'Backups that ended while this replica worked.',
      labelNames: ['phase'],
      registers,
    });
    this.#backupDurations = new Histogram({
      name: 'baton_backup_duration_seconds',
      help: 'How long Backups ran that succeeded.',
      buckets: LONG_WORK_SECONDS,
      registers,
    });
    for (const verb of VERB_NAMES)
      for (const phase of ['Succeeded', 'Failed', 'Cancelled']) this.#operations.inc({ verb, phase }, 0);
    for (const phase of ['Succeeded', 'Failed']) this.#backups.inc({ phase }, 0);
  }

  follow({ operations, backups, memberSets }: Caches, isWorking: () => boolean): void {
    operations.onChange((before, after) => {
      if (!isWorking() || !before || !after || hasEnded(before) || !hasEnded(after)) return;
      const [verb = 'unknown', phase, seconds] = [verbOf(after), after.status?.phase, secondsTaken(after.status)];
      this.#operations.inc({ verb, phase });
      if (phase === 'Succeeded' && seconds >= 0) this.#operationDurations.observe({ verb }, seconds);
    });
    backups.onChange((before, after) => {
      if (!isWorking() || !before || !after || !isOpen(before) || isOpen(after)) return;
      const [phase, seconds] = [after.status?.phase, secondsTaken(after.status)];
      this.#backups.inc({ phase });
      if (phase === 'Succeeded' && seconds >= 0) this.#backupDurations.observe(seconds);
    });
    memberSets.onChange((before, after) => {
      if (!after) return void this.#leaderChanges.delete(before?.metadata.uid);
      const change = before && isWorking() ? leaderChangeBetween(before.status, after.status) : undefined;
      if (!change) return;
      const counts = this.#leaderChanges.get(after.metadata.uid);
      this.#leaderChanges.set(after.metadata.uid, { ...counts, [change.kind]: (counts?.[change.kind] ?? 0) + 1 });
    });
  }

  *samplesOf(subject: Subject): Iterable<Sample> {
    for (const set of subject.sets) {
      const labels = labelsOf(subject, set);
      const counts = this.#leaderChanges.get(set.metadata.uid);
      for (const change of kindsOpenTo(set)) yield leaderChanges(counts?.[change] ?? 0, labels, { change });
    }
  }
}
