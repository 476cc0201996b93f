import type { VerbFields } from '../../api/operation.ts';
import { listOf } from '../../base/wording.ts';
import { diagnoseAll } from '../../members/diagnosis.ts';
import { isHealthy, memberNamed } from '../../members/facts.ts';
import { hasSourceFor } from '../../members/requests.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { checkMember, instead, memberOf, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { areDone, comingBack, goingDown, running } from '../progress.ts';
import type { Verb } from '../verb.ts';
import { LIVE_PHASES } from '../verb.ts';

function checkIsFollower(snapshot: Snapshot, member: MemberView): void {
  if (member.name !== snapshot.regime.lastLeader(snapshot)) return;
  const others = snapshot.members.filter((other) => other !== member && other.isWanted);
  const fault = `${member.name} is the leader. Move the lead first, or choose another member.`;
  throw new Failure('UnfitMember', `rebuild.member: ${fault} ${instead(others)}`);
}

function checkCanGoDown(snapshot: Snapshot, { name }: MemberView): void {
  if (snapshot.policy.isPaused)
    throw new Failure('TargetPaused', `${name} serves, and no such member goes down while spec.paused is set.`);
  const { names, minAvailable } = snapshot.regime.budget(snapshot);
  const others = snapshot.members.filter((other) => other.name !== name && names.includes(other.name));
  const down = others.filter((other) => !isHealthy(snapshot, other));
  if (!names.includes(name) || others.length - down.length >= minAvailable) return;
  const fix = diagnoseAll(snapshot, down) || 'Scale out first.';
  throw new Failure('UnfitMember', `rebuild.member: the others cannot serve without ${name}. ${fix}`);
}

export const rebuild: Verb<VerbFields['rebuild']> = {
  startsFrom: LIVE_PHASES,
  waitsIn: [],
  runsWhilePaused: true,
  jumpsQueue: true,

  check: ({ member }, target) => checkMember(target, 'rebuild.member', member),

  begin(fields, target) {
    const { snapshot, member } = memberOf(target, 'rebuild.member', fields.member);
    const { name, claims } = member;
    if (claims.length === 0)
      throw new Failure('UnfitMember', `rebuild.member: ${name} has no claim. Restart it instead.`);
    checkIsFollower(snapshot, member);
    if (isHealthy(snapshot, member)) checkCanGoDown(snapshot, member);
    if (!hasSourceFor(snapshot, member))
      throw new Failure(
        'NoSource',
        `The others cannot supply a fresh copy now, so the copy of ${name} may be needed. It is kept.`,
      );
    const claimNames = claims.map(({ metadata }) => metadata.name);
    return {
      sets: [snapshot.set.metadata.name],
      members: [name],
      request: { rebuild: claims.flatMap(({ metadata }) => metadata.uid ?? []) },
      risk: `The data of ${name} is deleted with ${listOf(claimNames)}, and copied anew.`,
    };
  },

  follow({ target, work }) {
    const [snapshot] = setsNamed(target, work.sets);
    const [name = ''] = work.members ?? [];
    if (!snapshot) return { members: [{ name, phase: 'Pending' }] };
    const member = memberNamed(snapshot, name);
    if (!member?.isWanted) throw new Failure('Superseded', `${name} is no longer a member.`);
    const doomed = work.request?.rebuild ?? [];
    const old = member.claims.filter(({ metadata }) => doomed.includes(metadata.uid ?? ''));
    if (old.length === 0) {
      const members = [comingBack(snapshot, member, 'rebuilt')];
      return { members, result: areDone(members) ? `${name} runs on a fresh copy.` : undefined };
    }
    if (old.length < doomed.length || old.some(({ metadata }) => metadata.deletionTimestamp))
      return { members: [running(member, 'its claims are being deleted')], isMidStep: true };
    checkIsFollower(snapshot, member);
    return { members: [goingDown(snapshot, member)] };
  },
};
