/**
 * 1. The admin's pod always runs the wanted image, and says how Ceph is and which version that image has.
 * 2. Only while the gate is open may it change the user and the peers.
 * 3. Only once the user works are running daemons given the spec.
 */
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { rbdMirrors } from '../api/rbd-mirror.ts';
import { includesJson, isSameJson } from '../base/json.ts';
import { inTheWay } from '../control/applier.ts';
import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import { create, warning, writeStatus } from '../control/effects.ts';
import { isFromLaterSpec } from '../control/generations.ts';
import { fieldOf } from '../control/secrets.ts';
import type { Timers } from '../control/timers.ts';
import { secrets } from '../kube/kinds.ts';
import type { Secret } from '../kube/objects.ts';
import { isStillDialling } from '../members/facts.ts';
import type { MirrorOrders } from '../protocol/mirror.ts';
import { idOf, ORDERS_FORMAT } from '../protocol/mirror.ts';
import type { Admin } from './admin.ts';
import { hearAdmin } from './admin.ts';
import { ensureSet, holdsOnly, isUnborn, planDaemons } from './daemons.ts';
import { holdsFinalizer, planDeletion, planFinalizer } from './deletion.ts';
import type { Gate } from './gate.ts';
import { gateOf, notReady } from './gate.ts';
import { jobsOf } from './jobs.ts';
import { keyIdOf, renderAdmin, renderDaemons, userOf } from './member-sets.ts';
import type { MirrorSnapshot } from './observe.ts';
import { isReadable } from './peers.ts';
import { cephxKeyLike, ordersIn, renderKey, renderOrders } from './secrets.ts';
import { newsOf, statusOf } from './status.ts';

export interface MirrorContext {
  /** What the API refused in the last pass. */
  refusals: string[];
  newPassword: () => string;
  date: Date;
}

const CHECKING = 'CheckingCeph';
const PAUSED: Wait = { reason: 'Paused', message: 'Changes wait until spec.paused is no longer set.' };

function ensureSecret(actual: Secret | undefined, wanted: Secret): Effect[] {
  if (!actual) return [create(secrets, wanted)];
  const patch = { data: wanted.data };
  return includesJson(actual, patch) ? [] : [{ verb: 'patch', kind: secrets, object: actual, patch }];
}

function judge({ source }: MirrorSnapshot, admin: Admin, runsWantedImage: boolean): Gate {
  if (source.wait) return { wait: source.wait };
  const { id, problem, facts } = (runsWantedImage ? admin.latest?.cluster : undefined) ?? {};
  if (!source.access || id !== idOf(source.access)) return { wait: { reason: CHECKING, message: admin.silence } };
  return facts ? gateOf(source, facts) : { wait: notReady(`${problem}.`) };
}

function awaitUser(mirror: RbdMirror, { report }: Admin, key: string | undefined): Wait | undefined {
  const { state, problem } = key !== undefined && report?.user?.id === idOf(key) ? report.user : {};
  if (state === 'InForce') return undefined;
  return state === 'Failed'
    ? { reason: 'UserFailed', message: `The cephx user ${userOf(mirror)} cannot be made: ${problem}.` }
    : { reason: 'MakingUser', message: `Making the cephx user ${userOf(mirror)}.` };
}

/** A new key is made only when Ceph may be given it. Until then a Secret that was deleted returns with the old one. */
function planKey(snapshot: MirrorSnapshot, admin: Admin, mayChange: boolean, newPassword: () => string): Effect[] {
  const { mirror, source, key: secret, orders } = snapshot;
  const key = fieldOf(secret, 'password');
  const isRevoked = key !== undefined && admin.report?.user?.id === idOf(key) && admin.report.user.state === 'Revoked';
  if (key !== undefined && !(isRevoked && mayChange)) return [];
  const kept = mayChange ? undefined : ordersIn(orders)?.user.key;
  const next = kept ?? (source.access && cephxKeyLike(source.access.key, newPassword()));
  const notice = warning('KeyReplaced', `Ceph no longer has the key of ${userOf(mirror)}. The daemons get a new one.`);
  const effects = next === undefined ? [] : ensureSecret(secret, renderKey(mirror, next));
  return effects.map((effect) => ({ ...effect, events: isRevoked ? [notice] : [] }));
}

/** The last access that was read stays in them, so that jobs and a deletion outlast its source. */
function planOrders(snapshot: MirrorSnapshot, { actor }: Admin, mayChange: boolean, date: Date): Effect[] {
  const { mirror, source, peers, daemons, operations } = snapshot;
  const access = source.access ?? ordersIn(snapshot.orders)?.access;
  const key = fieldOf(snapshot.key, 'password');
  if (!access || key === undefined) return [];
  const isEnding = mirror.metadata.deletionTimestamp !== undefined;
  const orders: MirrorOrders = {
    format: ORDERS_FORMAT,
    access,
    actor,
    mayChange,
    isEnding,
    user: { name: userOf(mirror), key, wasInForce: !isUnborn(snapshot) && keyIdOf(daemons?.set) === idOf(key) },
    peers: peers.filter(isReadable),
    unreadable: peers.filter((peer) => !isReadable(peer)).map(({ secretName }) => secretName),
    jobs: isEnding ? [] : jobsOf(mirror, operations, date),
  };
  return ensureSecret(snapshot.orders, renderOrders(mirror, orders));
}

export function planMirror(snapshot: MirrorSnapshot, timers: Timers, context: MirrorContext): Effect[] {
  const { mirror, source, daemons, strangers } = snapshot;
  const sets = [daemons, snapshot.admin].filter((set) => set !== undefined);
  const admin = hearAdmin(snapshot.admin);
  if (mirror.metadata.deletionTimestamp)
    return [
      ...planOrders(snapshot, admin, false, context.date),
      ...planDeletion(snapshot, admin, timers, context.date),
    ];
  if (!holdsFinalizer(mirror)) return planFinalizer(mirror);
  // An operator whose cache lags must not take a set back to an earlier spec.
  if (sets.some((one) => isFromLaterSpec(one.set, mirror) || isStillDialling(one))) return [];

  const { image, access } = source;
  const key = fieldOf(snapshot.key, 'password');
  const isPaused = mirror.spec.paused === true;
  const adminChange = image && access ? ensureSet(snapshot.admin?.set, renderAdmin(mirror, image, access)) : [];
  const gate = judge(snapshot, admin, adminChange.length === 0);
  const wanted = image && access && key !== undefined ? renderDaemons(mirror, image, access, key) : undefined;
  const isNew = isUnborn(snapshot);
  const mayChange = !gate.wait && !isPaused && (!isNew || holdsOnly(snapshot, wanted));
  const user = awaitUser(mirror, admin, key);
  const isGiven = isNew ? !isPaused && (gate.wait?.reason ?? CHECKING) === CHECKING : mayChange && !user;
  const daemonChange = planDaemons(snapshot, isGiven ? wanted : undefined);

  // What a namesake left is on its way out.
  const others = strangers.filter(({ metadata }) => metadata.ownerReferences?.[0]?.name !== mirror.metadata.name);
  const obstacles = [...others.map(inTheWay), ...context.refusals];
  const isHeldBack = user !== undefined || !isSameJson(wanted?.spec, { ...daemons?.set.spec, paused: undefined });
  const hold =
    (obstacles.length > 0 ? { reason: 'Blocked', message: obstacles.join(' ') } : undefined) ??
    source.wait ??
    (isPaused && isHeldBack ? PAUSED : (gate.wait ?? user));
  const shown = isNew && hold ? { ...snapshot, daemons: undefined } : snapshot;
  const status = statusOf(shown, { admin, gate, hold, isRendered: daemonChange.length === 0 }, timers, context.date);
  const changes = [
    ...planKey(snapshot, admin, mayChange, context.newPassword),
    ...planOrders(snapshot, admin, mayChange, context.date),
    ...(isPaused && snapshot.admin ? [] : adminChange),
    ...daemonChange,
  ];
  return [
    ...(strangers.length > 0 ? [] : changes),
    ...(isSameJson(status, mirror.status) ? [] : [writeStatus(rbdMirrors, mirror, status, newsOf(mirror, status))]),
  ];
}
