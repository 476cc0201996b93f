/** What `status` shows, as data. This is also its JSON. */
import { traitsOf } from '../../api/drivers.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { hasEnded, verbOf } from '../../api/operation.ts';
import type { Operation } from '../../api/operation.ts';
import type { MemberStatus } from '../../api/replication.ts';
import type { BackupSummary } from '../../api/repository.ts';
import { listOf } from '../../base/wording.ts';
import { ALARMS, faultOf, remarksIn } from '../../control/conditions.ts';
import type { Wait } from '../../control/conditions.ts';
import { phaseOfSet } from '../../control/phase.ts';
import { componentOf } from '../../control/subjects.ts';
import type { Pod } from '../../kube/objects.ts';
import type { Replication } from '../../protocol/replication.ts';
import { behind } from '../../protocol/replication.ts';
import type { Reading } from '../agents.ts';
import { concerns, inQueueOrder } from '../find-operations.ts';
import type { ApiFlags } from '../flags.ts';
import type { Hint } from '../invocation.ts';
import { commandLine, sentenceOf } from '../invocation.ts';
import { countOf, hintOn } from '../operation-state.ts';
import { allSetsOf, wordFor } from '../target.ts';
import type { Target } from '../target.ts';
import type { Mirroring } from './mirroring.ts';
import { mirroringOf } from './mirroring.ts';

export interface MemberReport extends MemberStatus {
  upToDate: boolean;
  node?: string;
  address?: string;
  createdAt?: string;
  /** Both in decimal, and in the component's unit. Unset means unknown. */
  position?: string;
  lag?: string;
  /** The pools that a daemon of an RbdMirror leads. */
  leads?: string[];
  /** Of a broker. Unset means unknown. */
  sessions?: number;
  connections?: number;
  /** Set while it is being drained. `sessions` is how many it had at the start. */
  drain?: { since: string; sessions?: number; recipients: string[] };
  note?: string;
}

export interface ComponentReport {
  name: string;
  leader?: string;
  epoch?: number;
  durability?: string;
  unit?: Replication['unit'];
  isStateless: boolean;
  currentRevision?: string;
  updateRevision?: string;
  members: MemberReport[];
}

export interface Report {
  kind: string;
  name: string;
  phase: string;
  paused: boolean;
  engine?: string;
  version?: string;
  waitingFor: Wait[];
  components: ComponentReport[];
  mirroring?: Mirroring;
  backup?: BackupSummary;
  operations: { name: string; verb?: string; phase: string; reason?: string; progress?: string; message?: string }[];
  /** What the user can do, each with its command. */
  hints: string[];
  /** What could not be read, and why. */
  notes: string[];
}

export interface Findings {
  target: Target;
  /** Unset where the user may not list them. */
  pods: Pod[] | undefined;
  operations: Operation[] | undefined;
  readings: Map<string, Reading>;
}

const CONDITIONS = ['Available', 'UpToDate', 'Degraded', 'Ready'] as const;

/** The leader's own view of a follower is from one instant, so it comes first. */
function lagOf(name: string, leader: Replication | undefined, own: Replication | undefined): string | undefined {
  const position = leader?.followers?.find((follower) => follower.name === name)?.position ?? own?.position;
  return behind(own?.sourcePosition ?? leader?.position, position)?.toString();
}

function noteOn(pod: Pod | undefined, { observation }: Reading = {}): string | undefined {
  if (!pod) return 'It has no pod';
  if (pod.metadata.deletionTimestamp) return 'Terminating';
  if (observation?.clearance?.drain === 'drained') return undefined;
  const containers = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  return (
    observation?.clearance?.problem ??
    observation?.problem ??
    observation?.refusal ??
    observation?.activity ??
    containers.find(({ state }) => state?.waiting)?.state?.waiting?.reason ??
    (pod.spec.nodeName ? undefined : 'Not scheduled')
  );
}

function componentReport(set: MemberSet, pods: Pod[] | undefined, readings: Map<string, Reading>): ComponentReport {
  const {
    leader,
    members = [],
    record,
    durability,
    currentRevision,
    updateRevision,
    departures,
    pool,
  } = set.status ?? {};
  const figuresOf = (name = ''): Replication | undefined => readings.get(name)?.replication;
  return {
    name: componentOf(set),
    leader,
    epoch: record?.epoch,
    durability,
    unit: members.map(({ name }) => figuresOf(name)?.unit).find(Boolean),
    isStateless: traitsOf(set.spec).isStateless === true,
    currentRevision,
    updateRevision,
    members: members.map((member): MemberReport => {
      const { name, revision } = member;
      const pod = pods?.find(({ metadata }) => metadata.name === name);
      const { drainingSince: since, recipients = [] } = departures?.find((one) => one.member === name) ?? {};
      const sessions = readings.get(name)?.observation?.clearance?.sessions;
      return {
        ...member,
        upToDate: revision === updateRevision && !pool?.outgoing?.includes(name),
        node: pod?.spec.nodeName,
        address: pod?.status?.podIP,
        createdAt: pod?.metadata.creationTimestamp,
        position: figuresOf(name)?.position ?? readings.get(name)?.observation?.seal?.position,
        lag: name === leader ? undefined : lagOf(name, figuresOf(leader), figuresOf(name)),
        leads: readings.get(name)?.observation?.leads,
        ...figuresOf(name)?.load,
        drain: since === undefined ? undefined : { since, sessions, recipients },
        note: pods && noteOn(pod, readings.get(name)),
      };
    }),
  };
}

function waitsOf({ cluster, mirror, sets }: Target): Wait[] {
  // An RbdMirror's own status says why it has paused its daemons.
  const objects = mirror ? [mirror] : [cluster ?? [], sets].flat();
  const waits = objects.flatMap((object) => CONDITIONS.flatMap((type) => faultOf(object, type) ?? []));
  const alarms = sets.flatMap(({ status }) => remarksIn(status)).filter(({ type }) => ALARMS.includes(type));
  waits.push(...alarms.map(({ reason, message }) => ({ reason, message })));
  if (objects.some(({ metadata, status }) => status?.observedGeneration !== metadata.generation))
    waits.unshift({ reason: 'NotObserved', message: 'The operator has not yet seen the latest spec.' });
  const repeats = (wait: Wait, index: number): boolean =>
    waits.some(({ message }, at) => message.includes(wait.message) && (at < index || message !== wait.message));
  return waits.filter((wait, index) => !repeats(wait, index));
}

/** With these, Baton chooses no leader until a member returns or somebody asks. */
const AWAITING_FAILOVER = ['FailoverUnsafe', 'WaitingForSeals', 'FailoverIsManual'];

function failoverHints({ kind, name, sets }: Target, flags: ApiFlags): Hint[] {
  return sets
    .filter((set) => AWAITING_FAILOVER.includes(faultOf(set, 'Available')?.reason ?? ''))
    .map((set) => {
      const component = sets.length > 1 ? ['--component', componentOf(set)] : [];
      const command = commandLine(['failover', wordFor({ kind, name }), ...component], flags);
      const title =
        'If the missing members will not return soon, ask for a new leader. It says first if writes may be lost';
      return { title, command };
    });
}

function notesOf({ pods, operations, readings }: Findings): string[] {
  const silent = (why: Reading['silence']): string[] =>
    [...readings].flatMap(([name, { silence }]) => (silence === why ? [name] : []));
  const unreachable = silent('unreachable');
  return [
    !pods && 'Nodes and lag are unknown, because you may not list pods.',
    silent('forbidden').length > 0 &&
      'Lag and sessions are unknown, because you may not get pods/proxy. The rest is from status.',
    unreachable.length > 0 && `No answer from ${listOf(unreachable)}. What is shown of it is from status.`,
    !operations && 'Operations are not shown, because you may not list them.',
  ].filter((note) => note !== false);
}

const openOn = ({ target, operations = [] }: Findings): Operation[] =>
  inQueueOrder(operations.filter((one) => concerns(target, one) && !hasEnded(one)));

export function hintsOf(findings: Findings, flags: ApiFlags): Hint[] {
  return [...failoverHints(findings.target, flags), ...openOn(findings).flatMap((one) => hintOn(one, flags) ?? [])];
}

export function reportOf(findings: Findings, flags: ApiFlags): Report {
  const { target, pods, readings } = findings;
  const { kind, name, cluster, mirror, sets } = target;
  const owner = cluster ?? mirror;
  return {
    kind,
    name,
    phase: (owner ? owner.status?.phase : sets.map(phaseOfSet)[0]) ?? 'Creating',
    paused: (owner ?? sets[0])?.spec.paused === true,
    engine: mirror ? 'Ceph' : cluster?.spec.engine,
    version: mirror?.status?.cephVersion ?? cluster?.status?.pinned?.version,
    waitingFor: waitsOf(target),
    components: allSetsOf(target).map((set) => componentReport(set, pods, readings)),
    mirroring: mirror && mirroringOf(mirror, readings),
    operations: openOn(findings).map((one) => ({
      name: one.metadata.name,
      verb: verbOf(one),
      phase: one.status?.phase ?? 'Pending',
      reason: one.status?.reason,
      progress: countOf(one),
      message: one.status?.message,
    })),
    backup: sets.find(({ status }) => status?.backup)?.status?.backup,
    hints: hintsOf(findings, flags).map(sentenceOf),
    notes: notesOf(findings),
  };
}
