import type { Timers } from '../../control/timers.ts';
import { goesSoon } from '../abdication.ts';
import { diagnose } from '../diagnosis.ts';
import { isLeaving, isOutdated, preferring } from '../facts.ts';
import { switchoverAskedOf } from '../requests.ts';
import { awaitProxies } from '../routing.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Decision, Rostered } from './decision.ts';
import { waiting } from './decision.ts';
import { isSteady, seatOf, votes } from './facts.ts';
import { waitOn } from './tasks.ts';

/** Less than the time for which an agent goes on checking. */
const ASK_AGAIN_MS = 5000;

function objectionTo(snapshot: Rostered, member: MemberView): string {
  if (!isSteady(snapshot, member)) return diagnose(snapshot, member).text;
  return member.observation?.lag === undefined ? '' : `${member.name} has not caught up: ${member.observation.lag}.`;
}

const otherVoters = (snapshot: Snapshot, leader: MemberView): MemberView[] =>
  snapshot.members.filter(
    (member) => member !== leader && votes(snapshot, member) && (member.isWanted || isLeaving(leader)),
  );

export function steadySuccessors(snapshot: Snapshot, leader: MemberView): MemberView[] {
  return otherVoters(snapshot, leader).filter(
    (member) => isSteady(snapshot, member) && !seatOf(snapshot, member.name)?.isJoining,
  );
}

/** To an updated voter that has just said that it is caught up, or to any such voter when none is updated. */
export function planHandover(snapshot: Rostered, leader: MemberView, detail: string, timers: Timers): Decision {
  const isUrgent = isLeaving(leader);
  const named = isUrgent ? undefined : switchoverAskedOf(snapshot, leader)?.candidate;
  const isAllowed = ({ name }: MemberView): boolean => name === (named ?? name);
  const voters = otherVoters(snapshot, leader).filter(isAllowed);
  const allowed = steadySuccessors(snapshot, leader).filter(isAllowed);
  const steady = allowed.every(goesSoon) || isUrgent ? allowed : allowed.filter((member) => !goesSoon(member));
  const updated = steady.filter((member) => !isOutdated(snapshot, member));
  const candidates = updated.length > 0 && !isUrgent ? updated : steady;
  const { task } = snapshot.roster;
  const [best] = candidates
    .filter(({ observation }) => observation?.prepared || observation?.lag === undefined)
    .toSorted(
      preferring<MemberView>(
        ({ observation }) => !isUrgent || observation?.prepared === true,
        ({ isWanted }) => isWanted,
        (member) => !goesSoon(member),
        (member) => updated.includes(member),
        ({ name }) => name !== task?.target,
      ),
    );
  timers.isOver(ASK_AGAIN_MS);
  if (!best) {
    const why = voters
      .map((member) => objectionTo(snapshot, member))
      .filter(Boolean)
      .join(' ');
    const message = `${leader.name} stays leader until another member can take over. ${why || 'No other member votes.'}`;
    return { ...waiting('NoCandidate', message), candidates };
  }
  const wait = awaitProxies(snapshot, leader, timers);
  if (wait) return { wait };
  const wish = { action: 'switchover', runner: leader.name, target: best.name, detail } as const;
  return best.observation?.prepared ? { wish, candidates } : { wait: waitOn(wish), candidates };
}
