import type { RbdMirror, RbdMirrorStatus } from '../api/rbd-mirror.ts';
import { isSameJson } from '../base/json.ts';
import type { Faults, Wait } from '../control/conditions.ts';
import { CEPH_WAITS, conditionOf, conditionsOf, faultOf, MAX_MESSAGE_LENGTH } from '../control/conditions.ts';
import { normal, warning } from '../control/effects.ts';
import { begunFromGitAfter } from '../control/operations.ts';
import { phaseOf, summaryOf } from '../control/phase.ts';
import type { Timers } from '../control/timers.ts';
import type { Occurrence } from '../kube/events.ts';
import type { Admin } from './admin.ts';
import type { Gate } from './gate.ts';
import { clusterVersionOf } from './gate.ts';
import type { Trouble } from './health.ts';
import { peerStatusOf, troublesOf, withLeader } from './health.ts';
import { listedOf } from './jobs.ts';
import { userOf } from './member-sets.ts';
import type { MirrorSnapshot } from './observe.ts';

/** Ceph's status lags by 30 s at each site, and a handover leaves an image without a primary for as long again. */
const DOUBT_LASTS_MS = 120_000;

/** Under these the fault is in what the user gave. */
const REFUSALS = ['InvalidSpec', 'VersionRefused', 'Blocked'];
const VERSION_BEHIND = 'VersionBehind';

export interface Findings {
  admin: Admin;
  gate: Gate;
  /** Why the sets are not given the spec, if they are not. */
  hold: Wait | undefined;
  isRendered: boolean;
}

const joined = (waits: Wait[]): Wait | undefined =>
  waits[0] && { reason: waits[0].reason, message: waits.map(({ message }) => message).join(' ') };

function workLeft(
  { daemons }: MirrorSnapshot,
  { admin, hold, isRendered }: Findings,
  troubles: Trouble[],
): Wait | undefined {
  const set = daemons?.set;
  if (hold) return hold;
  if (!isRendered || set?.status?.observedGeneration !== set?.metadata.generation)
    return { reason: 'Applying', message: 'The spec is being applied.' };
  const leftovers = (admin.report?.leftovers ?? []).map((message) => ({ reason: 'PeerLeftOver', message }));
  const pending = troubles.filter(({ reason }) => reason === 'PeerPending');
  return (set && faultOf(set, 'UpToDate')) ?? joined([...leftovers, ...pending]);
}

function faultsOf(snapshot: MirrorSnapshot, findings: Findings, troubles: Trouble[], timers: Timers): Faults {
  const { mirror, daemons } = snapshot;
  const { admin, hold } = findings;
  const set = daemons?.set.status?.conditions ? daemons.set : undefined;
  const unborn = set ? undefined : (hold ?? { reason: 'Creating', message: 'The daemons are being created.' });
  const blind = admin.report?.pools ? undefined : (hold ?? { reason: 'CheckingCeph', message: admin.silence });
  const outage = admin.report?.cluster?.problem === undefined ? undefined : hold;
  const unready = unborn ?? outage ?? (set && faultOf(set, 'Ready')) ?? blind ?? joined(troubles);

  const doubts = [...troubles.filter(({ weight }) => weight === 'doubtful'), ...(set && blind ? [blind] : [])];
  const hasLasted = ({ reason }: Wait): boolean =>
    faultOf(mirror, 'Degraded')?.reason === reason || timers.hasLasted(reason, DOUBT_LASTS_MS);
  const lasting = [...troubles.filter(({ weight }) => weight === 'grave'), ...doubts.filter(hasLasted)];
  const isCephsFault = outage !== undefined || (CEPH_WAITS.includes(hold?.reason ?? '') && (!set || blind));
  return {
    Available: unborn ?? outage ?? (set && faultOf(set, 'Available')),
    Ready: unready,
    UpToDate: workLeft(snapshot, findings, troubles),
    Degraded: isCephsFault || !set ? undefined : (faultOf(set, 'Degraded') ?? joined(lasting)),
  };
}

export function statusOf(snapshot: MirrorSnapshot, findings: Findings, timers: Timers, date: Date): RbdMirrorStatus {
  const { mirror, daemons, operations, orders } = snapshot;
  const { admin, gate, hold } = findings;
  const { report } = admin;
  const peers = snapshot.peers.map((peer) => peerStatusOf(peer, report));
  const pools = report?.pools?.map((pool) => withLeader(pool, daemons));
  const faults = faultsOf(snapshot, findings, troublesOf(peers, pools ?? []), timers);
  const isIdle = !pools?.some((pool) => pool.peers?.length);
  const conditions = conditionsOf(mirror, faults, date, {
    Available: { reason: 'Serving', message: 'A daemon runs, and Ceph answers.' },
    Ready: isIdle
      ? { reason: 'NothingToMirror', message: 'The daemons run, and no pool has a peer yet.' }
      : { reason: 'Mirroring', message: 'Every peer answers, and every pool is healthy.' },
  });
  const remark = gate.warning && {
    type: VERSION_BEHIND,
    status: 'True' as const,
    reason: 'OlderImage',
    message: gate.warning,
  };
  const running = listedOf(mirror, operations, admin, orders);
  const phase = phaseOf(mirror, daemons ? [daemons.set] : [], faults, REFUSALS.includes(hold?.reason ?? ''));
  const isCreating = phase === 'Updating' && mirror.status?.phase === 'Creating';
  const wait = hold ?? faults.Available ?? faults.Degraded ?? faults.UpToDate ?? faults.Ready;
  const sentences = [
    ...running.map(({ name, verb }) => `Operation ${name}: ${verb}.`),
    ...(wait ? [wait.message] : []),
  ];
  const facts = report?.cluster?.facts;
  return {
    phase: isCreating ? 'Creating' : phase === 'Running' && running.length > 0 ? 'Updating' : phase,
    observedGeneration: mirror.metadata.generation,
    message: sentences.join(' ').slice(0, MAX_MESSAGE_LENGTH) || undefined,
    operations: running.length > 0 ? running : undefined,
    begunFromGit: begunFromGitAfter(mirror.status?.begunFromGit, running),
    cephVersion: facts ? clusterVersionOf(facts) : mirror.status?.cephVersion,
    fsid: mirror.status?.fsid ?? (hold ? undefined : facts?.fsid),
    user: report?.user?.state === 'InForce' ? userOf(mirror) : mirror.status?.user,
    daemons: daemons && summaryOf(daemons.set),
    peers: peers.length > 0 ? peers : undefined,
    pools,
    conditions: [...conditions, ...(remark ? [conditionOf(mirror, remark, date)] : [])],
  };
}

export function newsOf(mirror: RbdMirror, status: RbdMirrorStatus): Occurrence[] {
  const [before, hold] = [faultOf(mirror, 'UpToDate'), faultOf({ ...mirror, status }, 'UpToDate')];
  const versionRemarkIn = (of: RbdMirrorStatus | undefined): string | undefined =>
    of?.conditions?.find(({ type }) => type === VERSION_BEHIND)?.message;
  const behind = versionRemarkIn(mirror.status) === undefined ? versionRemarkIn(status) : undefined;
  const changed = (status.peers ?? []).filter(
    ({ secretName, state }) =>
      !mirror.status?.peers?.some((was) => was.secretName === secretName && was.state === state),
  );
  return [
    hold && REFUSALS.includes(hold.reason) && !isSameJson(before, hold) && warning(hold.reason, hold.message),
    hold && CEPH_WAITS.includes(hold.reason) && before?.reason !== hold.reason && normal(hold.reason, hold.message),
    behind !== undefined && warning(VERSION_BEHIND, behind),
    ...changed.map(({ secretName, state, pool, site, message }) =>
      state === 'Connected'
        ? normal('PeerConnected', `Peer ${secretName}: pool ${pool} is mirrored from ${site}.`)
        : state !== 'Pending' && warning(`Peer${state}`, `Peer ${secretName}: ${message}.`),
    ),
  ].filter((event) => typeof event === 'object');
}
