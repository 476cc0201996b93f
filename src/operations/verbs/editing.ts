/** What the verbs that edit a spec have in common. After the edit they only watch, as the same edit by hand would go. */
import type { Cluster } from '../../api/cluster.ts';
import type { MemberSet } from '../../api/member-set.ts';
import type { Edit, FieldChange } from '../../api/work.ts';
import { isSameJson } from '../../base/json.ts';
import { judge } from '../../clusters/validation.ts';
import { repinned } from '../../clusters/version.ts';
import { rootOf } from '../../control/operations.ts';
import { isDueForResize, isMidResize, isOutdated, lagsBehind } from '../../members/facts.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { setsNamed } from '../choices.ts';
import { edited, editOf, planEdit, reversed } from '../edit.ts';
import { Failure } from '../failure.ts';
import {
  areDone,
  comingBack,
  diagnosed,
  done,
  goingDown,
  isChanging,
  isStillReplacing,
  pending,
  running,
} from '../progress.ts';
import type { Target } from '../target.ts';
import { describe, hasTakenUpSpec, isCluster, isMirror, isStopped } from '../target.ts';
import type { Course, MemberStanding, Standing, Verb } from '../verb.ts';
import { LIVE_PHASES } from '../verb.ts';

export interface Proposal extends Pick<Edit, 'pinned' | 'previousPinned' | 'implied'> {
  sets: string[];
  members?: string[];
  changes: FieldChange[];
}

export type Editable = Target & { object: Cluster | MemberSet };

interface Editing<Fields> extends Partial<Pick<Verb<Fields>, 'startsFrom' | 'runsWhilePaused' | 'objectionToUndo'>> {
  propose(fields: Fields, target: Editable): Proposal;
  /** For a verb that is done before every member runs the whole spec. */
  standingOf?: (snapshot: Snapshot, member: MemberView, course: Course) => MemberStanding;
  /** Whether a step that cannot be undone may already be on its way, so that a cancel has to see how it ends. */
  isInDoubt?: (members: MemberStanding[]) => boolean;
  rejectionBy?: (snapshot: Snapshot) => Failure | undefined;
}

/** Where a component's field is in a Cluster's spec. */
export const below = (component: string, ...path: string[]): string[] => ['components', component, ...path];

export function removal(snapshot: Snapshot, member: MemberView, outcome: string): MemberStanding {
  if ((member.pod ?? member.strayPod)?.metadata.deletionTimestamp) return diagnosed(snapshot, member);
  const isShown = snapshot.set.status?.members?.some(({ name }) => name === member.name);
  return member.pod || isShown ? goingDown(snapshot, member) : done(member, outcome);
}

function towardsSpec(snapshot: Snapshot, member: MemberView): MemberStanding {
  const { set, policy } = snapshot;
  if (policy.isStopped || !member.isWanted) return removal(snapshot, member, member.isWanted ? 'stopped' : 'removed');
  if (isOutdated(snapshot, member) || lagsBehind(snapshot, member)) return goingDown(snapshot, member);
  if (isDueForResize(snapshot, member)) return isMidResize(member) ? running(member, 'being resized') : pending(member);
  const standing = comingBack(snapshot, member, 'runs the spec');
  const isBehind = standing.phase === 'Succeeded' && member.observation?.generation !== set.metadata.generation;
  return isBehind ? running(member, 'applying the spec') : standing;
}

function checkEditable(target: Target): asserts target is Editable {
  if (isMirror(target.object))
    throw new Failure('Unsupported', `target: edit the spec of ${describe(target)} instead.`);
  const root = rootOf(target.object);
  if (isCluster(target.object) || root === target.object) return;
  const fix = `Aim the Operation at that ${root.kind}.`;
  throw new Failure(
    'Owned',
    `target: ${root.kind} ${root.metadata.name} writes the spec of ${describe(target)}. ${fix}`,
  );
}

function faultsAfter(target: Target, { changes, pinned }: Pick<Edit, 'changes' | 'pinned'>): string | undefined {
  const { object, engine } = edited(target, changes);
  const verdict = isCluster(object) ? judge(repinned(object, pinned), engine ? [engine] : []) : undefined;
  return verdict && 'faults' in verdict ? verdict.faults.join(' ') : undefined;
}

/** A later edit may depend on this one. */
function invalidityOfUndo({ target }: Course, edit: Edit): string | undefined {
  const faults = faultsAfter(target, reversed(target, edit));
  return faults && `the spec would be refused without it: ${faults.replace(/\.$/, '')}`;
}

function follow<Fields>({ standingOf, isInDoubt, rejectionBy }: Editing<Fields>, course: Course): Standing {
  const { target, work } = course;
  const { object } = target;
  const effects = work.edit && planEdit(target, work.edit);
  const sets = setsNamed(target, work.sets);
  const pinned = work.edit?.pinned;
  const isPinned = !pinned || (isCluster(object) && isSameJson(object.status?.pinned, pinned));
  const isTakenUp =
    !effects && isPinned && sets.length === work.sets.length && sets.every((one) => hasTakenUpSpec(target, one));
  const members = sets.flatMap((snapshot) => {
    const concerned = work.members
      ? work.members.map((name) => snapshot.members.find((member) => member.name === name) ?? absent(name))
      : snapshot.members.filter(({ isWanted, pod }) => isWanted || pod);
    return concerned.map((member) =>
      isTakenUp ? (standingOf ?? towardsSpec)(snapshot, member, course) : pending(member),
    );
  });
  const isDone =
    isTakenUp &&
    areDone(members) &&
    !sets.some(isStillReplacing) &&
    (standingOf !== undefined || !sets.some(isChanging));
  const result = isStopped(target) ? 'The spec is in force, and no member runs.' : 'The members run the spec.';
  return {
    members,
    effects,
    isMidStep: effects !== undefined || (!work.ending && isInDoubt?.(members)),
    rejection: isTakenUp && rejectionBy ? sets.map(rejectionBy).find(Boolean) : undefined,
    result: isDone ? result : undefined,
  };
}

const absent = (name: string): MemberView => ({ name, isWanted: false, claims: [], contact: 'absent' });

export function editing<Fields>(verb: Editing<Fields>): Verb<Fields> {
  const begin: Verb<Fields>['begin'] = (fields, target) => {
    checkEditable(target);
    const proposal = verb.propose(fields, target);
    const faults = faultsAfter(target, proposal);
    if (faults !== undefined) throw new Failure('InvalidSpec', faults);
    const { sets, members, changes, ...rest } = proposal;
    return { sets, members, edit: { ...editOf(target, changes), ...rest } };
  };
  return {
    // It may be the repair for whatever is under way.
    startsFrom: verb.startsFrom ?? LIVE_PHASES,
    waitsIn: [],
    runsWhilePaused: verb.runsWhilePaused,
    editsSpec: true,
    check: begin,
    begin,
    follow: (course) => follow(verb, course),
    objectionToUndo: (course, edit) => verb.objectionToUndo?.(course, edit) ?? invalidityOfUndo(course, edit),
  };
}
