/** When an Operation counts as blocked, and what then supersedes it. So nothing stuck can hold up its own repair. */
import type { Operation } from '../api/operation.ts';
import { verbOf } from '../api/operation.ts';
import { digestOf } from '../base/json.ts';
import { faultOf } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import { diagnose } from '../members/diagnosis.ts';
import { isHealthy } from '../members/facts.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { overrides } from '../mirrors/jobs.ts';
import { Failure } from './failure.ts';
import type { Target } from './target.ts';
import { describe } from './target.ts';
import type { MemberStanding } from './verb.ts';
import { handlerOf, jumpsQueue } from './verbs/handlers.ts';

export const BLOCKED = 'Blocked';

/** Longer than a failover, and than the passing troubles of a pod on its way up. */
const BLOCKED_AFTER_MS = 10_000;
/** A member that seems to be on its way may end an outage, or may be waiting for its end. */
const STALLED_AFTER_MS = 30_000;

const BLOCKING_REASONS = [
  'InvalidSpec',
  'Blocked',
  'RolloutBlocked',
  'HandoverFailed',
  'NoCandidate',
  'ActionFailed',
  'Vetoed',
];

function standstillOf({ object }: Target, sets: Snapshot[]): string | undefined {
  const stuck = [object, ...sets.map(({ set }) => set)]
    .map((one) => faultOf(one, 'UpToDate'))
    .find((fault) => BLOCKING_REASONS.includes(fault?.reason ?? ''));
  const outage = sets.map(({ set }) => faultOf(set, 'Degraded') && faultOf(set, 'Available')).find(Boolean);
  return (stuck ?? outage)?.message;
}

function troubleOf(sets: Snapshot[], members: MemberStanding[]): string | undefined {
  const down = sets.flatMap((snapshot) =>
    snapshot.members
      .filter((member) => (member.isWanted || member.pod) && !isHealthy(snapshot, member))
      .map((member) => diagnose(snapshot, member)),
  );
  const own = members.find(({ isTrouble }) => isTrouble);
  return down.find(({ isTrouble }) => isTrouble)?.text ?? (own && `${own.name} ${own.message}.`);
}

/** What has kept all of its members from moving for a while. A pause was asked for, and is no blockage. */
export function blockageOf(
  operation: Operation,
  target: Target,
  { sets, members }: { sets: Snapshot[]; members: MemberStanding[] },
  timers: Timers,
): string | undefined {
  const isMoving = members.some(({ phase, isTrouble }) => phase === 'Running' && !isTrouble);
  const isHeld = target.object.spec.paused && !handlerOf(operation)?.verb.runsWhilePaused;
  const trouble = standstillOf(target, sets) ?? (isMoving ? undefined : troubleOf(sets, members));
  if (trouble === undefined || isHeld) return undefined;
  const { reason, phase, progress } = operation.status ?? {};
  const patienceMs = isMoving ? STALLED_AFTER_MS : BLOCKED_AFTER_MS;
  return reason === BLOCKED || timers.hasLasted(`blocked/${phase}/${progress}`, patienceMs) ? trouble : undefined;
}

/** Pausing is no repair. */
export const specDigestOf = ({ object }: Target): string => digestOf({ ...object.spec, paused: undefined });

/** Judged by the stored status, since a repair ends the blockage before this is asked. */
export function checkNotSuperseded(operation: Operation, target: Target, behind: Operation[]): void {
  const { reason, message, specDigest } = operation.status ?? {};
  if (reason !== BLOCKED || jumpsQueue(operation)) return;
  const superseded = (by: string): Failure =>
    new Failure('Superseded', `${by} superseded it while it was blocked: ${message}`);
  if (specDigest !== specDigestOf(target)) throw superseded(`An edit of ${describe(target)}`);
  // Only one that has passed its own checks is Queued.
  const repair = behind.find(
    (other) => other.status?.reason === 'Queued' && !other.spec.cancel && handlerOf(other)?.verb.editsSpec,
  );
  if (repair) throw superseded(`Operation ${repair.metadata.name} (${verbOf(repair)})`);
}

export function checkNotOverridden(operation: Operation, queue: Operation[]): void {
  const later = queue.slice(queue.findIndex(({ metadata }) => metadata.uid === operation.metadata.uid) + 1);
  const forced = later.find((other) => overrides(other, operation));
  if (forced) throw new Failure('Superseded', `Operation ${forced.metadata.name} promotes its images by force.`);
}
