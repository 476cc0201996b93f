/** Names the pods that run when it begins. The rollout replaces those, and their successors are not among them. */
import { isMemberName } from '../../api/names.ts';
import type { VerbFields } from '../../api/operation.ts';
import { awaitsRestart } from '../../members/replacement.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { checkMember, partNamed, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { areDone, comingBack, done, goingDown, isStillReplacing } from '../progress.ts';
import { describe } from '../target.ts';
import type { Course, MemberStanding, Verb } from '../verb.ts';

function standingOf({ operation, work }: Course, sets: Snapshot[], name: string): MemberStanding {
  const earlier = operation.status?.members?.find((member) => member.name === name);
  if (earlier?.phase === 'Succeeded') return earlier;
  for (const snapshot of sets) {
    const member = snapshot.members.find(
      (one) => one.name === name && (one.isWanted || (one.pod && snapshot.policy.traits.isStateless)),
    );
    if (!member) continue;
    const isOld = work.request?.restart?.includes(member.pod?.metadata.uid ?? '');
    return isOld ? goingDown(snapshot, member) : comingBack(snapshot, member, 'restarted');
  }
  const isReplaced = sets.some(({ set, policy }) => policy.traits.isStateless && isMemberName(name, set.metadata.name));
  return sets.length === work.sets.length
    ? done({ name }, isReplaced ? 'replaced' : 'no longer a member')
    : { name, phase: 'Pending' };
}

export const restart: Verb<VerbFields['restart']> = {
  startsFrom: ['Running', 'Degraded', 'Failed'],
  waitsIn: ['Creating', 'Updating'],
  isAwaitedBy: ({ sets }) => sets.some(awaitsRestart),

  check({ components = [], members = [] }, target) {
    for (const name of components) partNamed(target, 'restart.components', name);
    for (const name of members) checkMember(target, 'restart.members', name);
  },

  begin({ components, members }, target) {
    const whole = components?.map((name) => partNamed(target, 'restart.components', name).setName);
    const isAsked = ({ set }: Snapshot, { name }: MemberView): unknown =>
      (!whole && !members) || whole?.includes(set.metadata.name) || members?.includes(name);
    const chosen = target.sets.flatMap((snapshot) =>
      snapshot.members
        .filter((member) => member.isWanted && isAsked(snapshot, member))
        .map((member) => ({ ...member, set: snapshot.set.metadata.name })),
    );
    if (chosen.length === 0) throw new Failure('NoMembers', `${describe(target)} has no members to restart.`);
    return {
      sets: [...new Set(chosen.map(({ set }) => set))],
      members: chosen.map(({ name }) => name),
      request: { restart: chosen.flatMap(({ pod }) => pod?.metadata.uid ?? []) },
    };
  },

  follow(course) {
    const sets = setsNamed(course.target, course.work.sets);
    const members = (course.work.members ?? []).map((name) => standingOf(course, sets, name));
    const count = members.length === 1 ? members[0]?.name : `${members.length} members`;
    return { members, result: areDone(members) && !sets.some(isStillReplacing) ? `Restarted ${count}.` : undefined };
  },
};
