/** How each Cluster, MemberSet and RbdMirror stands, read from the caches. */
import type { MemberSet } from '../../api/member-set.ts';
import { keyringName } from '../../api/names.ts';
import { stateOf } from '../../api/operation.ts';
import { nextRunAfter, scheduleFault } from '../../api/schedule.ts';
import type { Labels, Sample } from '../../base/exposition.ts';
import { metric, secondsAt } from '../../base/exposition.ts';
import type { Sources } from '../../control/caches.ts';
import type { Subject } from '../../control/subjects.ts';
import { componentOf, hasBeenReady, openOperationsOn } from '../../control/subjects.ts';
import { readingOf } from '../../members/keyring/contents.ts';

const info = metric('baton_info', 'Always 1. Its labels tell the engine and the version.');
const phase = metric('baton_phase', 'Always 1. Its label tells the phase.');
const everReady = metric('baton_has_been_ready', '1 once its first start is over, and otherwise 0.');
const condition = metric('baton_condition', '1 while the condition is true, and otherwise 0.');
const members = metric('baton_members', 'Members of the component.');
const readyMembers = metric('baton_members_ready', 'Members of the component that serve and replicate.');
const openOperations = metric('baton_operations_open', 'Operations on it that have not ended, by their state.');
const lastBackup = metric('baton_backup_last_success_timestamp_seconds', 'When its last good backup ended.');
const dueBackup = metric('baton_backup_due_timestamp_seconds', 'When its schedule asks for a backup after the last.');
const certificateStart = metric('baton_certificate_start_timestamp_seconds', 'When the certificate became valid.');
const certificateExpiry = metric('baton_certificate_expiry_timestamp_seconds', 'When the certificate expires.');

export const labelsOf = ({ object: { kind, metadata } }: Subject, set?: MemberSet): Labels => ({
  namespace: metadata.namespace,
  kind,
  name: metadata.name,
  component: set && componentOf(set),
});

/** Reading a schedule in a time zone takes milliseconds, and a set changes less often than it is scraped. */
const dueTimes = new WeakMap<MemberSet, number | undefined>();

function backupDueAt(set: MemberSet): number | undefined {
  const [{ backup, stopped }, last] = [set.spec, secondsAt(set.status?.backup?.lastGood?.startTime)];
  if (!backup || stopped || last === undefined) return undefined;
  if (!dueTimes.has(set)) {
    const next = scheduleFault(backup) === undefined ? nextRunAfter(backup, new Date(last * 1000)) : undefined;
    dueTimes.set(set, secondsAt(next?.toISOString()));
  }
  return dueTimes.get(set);
}

function* certificatesOf({ metadata }: MemberSet, { secrets }: Sources, labels: Labels): Iterable<Sample> {
  const keyring = secrets.get(`${metadata.namespace}/${keyringName(metadata.name)}`);
  const { signer, member, serving } = (keyring && readingOf(keyring).terms) ?? {};
  for (const [certificate, term] of Object.entries({ authority: signer, member, serving })) {
    if (!term) continue;
    yield certificateStart(Math.floor(term.from / 1000), labels, { certificate });
    yield certificateExpiry(Math.floor(term.until / 1000), labels, { certificate });
  }
}

export function* stateSamples(subject: Subject, sources: Sources): Iterable<Sample> {
  const { object, cluster, mirror, sets } = subject;
  const labels = labelsOf(subject);
  const version = cluster?.status?.pinned?.version ?? mirror?.status?.cephVersion;
  yield info(1, labels, { engine: cluster?.spec.engine, version });
  yield phase(1, labels, { phase: subject.phase });
  yield everReady(hasBeenReady(subject), labels);
  for (const { type, status, reason } of object.status?.conditions ?? [])
    yield condition(status === 'True', labels, { condition: type, reason });
  const states = openOperationsOn(subject, sources.operations).map(stateOf);
  for (const state of new Set(states))
    yield openOperations(states.filter((one) => one === state).length, labels, { state });
  for (const set of sets) {
    const own = labelsOf(subject, set);
    yield members(set.status?.replicas, own);
    yield readyMembers(set.status?.readyReplicas, own);
    yield lastBackup(secondsAt(set.status?.backup?.lastGood?.completionTime), own);
    yield dueBackup(backupDueAt(set), own);
    yield* certificatesOf(set, sources, own);
  }
}
