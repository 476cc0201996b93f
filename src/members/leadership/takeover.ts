/**
 * Ends epoch 0, which a server outside Baton leads. Baton cannot seal that server, so the count has no meaning. Instead
 * the source has to be known to write no more, and one member to hold all that it wrote. That member is recorded as
 * the last leader, and the election waits for it.
 */
import type { Adoption } from '../../api/bootstrap.ts';
import { isUnderWay } from '../../api/bootstrap.ts';
import { isSameJson } from '../../base/json.ts';
import { diagnose, diagnoseAll } from '../diagnosis.ts';
import { memberNamed } from '../facts.ts';
import type { MemberView } from '../snapshot.ts';
import { isAskedToTakeOver } from '../source.ts';
import type { Decision, Recorded } from './decision.ts';
import { amended, bumped, waiting } from './decision.ts';
import { TAKEOVER } from './election.ts';
import { currentView, recordedView } from './facts.ts';
import { ruleOver } from './rule.ts';

const isIntact = (snapshot: Recorded, member: MemberView): boolean => recordedView(snapshot, member)?.data === 'intact';

const holdsAll = (snapshot: Recorded, member: MemberView): boolean =>
  isIntact(snapshot, member) && currentView(snapshot, member)?.sourceStage === 'complete';

function takeOver(snapshot: Recorded, { name }: MemberView, detail: string, to?: string): Decision {
  const { record, members, policy } = snapshot;
  const counted = members.filter(
    (member) =>
      member.name === name || (member.isWanted && (policy.durability === 'Required' || isIntact(snapshot, member))),
  );
  const change = { kind: 'ColdStart', cause: TAKEOVER, detail, from: name, to, streak: 1 } as const;
  return bumped({ ...snapshot, record: { ...record, ...ruleOver(snapshot, counted) } }, change);
}

/** If no member saw the old leader's last write, only its own claim is sure to hold that. */
function planAfterAdoptedLeader(snapshot: Recorded, { leader, statefulSet }: Adoption): Decision | undefined {
  const own = memberNamed(snapshot, leader);
  const heir =
    snapshot.members.find((member) => holdsAll(snapshot, member)) ?? (own && isIntact(snapshot, own) ? own : undefined);
  // Nobody has seen a stopped standby follow, so a longer log may be one that diverged.
  return (
    heir && takeOver(snapshot, heir, 'Baton has taken over from the old leader', statefulSet ? undefined : heir.name)
  );
}

/** Nothing is lost by waiting here, so every member that could be chosen has to agree. */
function planAsAsked(snapshot: Recorded): Decision {
  const intact = snapshot.members.filter((member) => member.isWanted && isIntact(snapshot, member));
  const [heir] = intact;
  const behind = intact.find((member) => !holdsAll(snapshot, member));
  if (heir && !behind) return takeOver(snapshot, heir, 'Baton has taken over from the source');
  const own = behind?.observation?.sourceWait;
  const why = behind
    ? behind.observation?.streaming
      ? `${own ?? `${behind.name} is asking the source`}.`
      : diagnose(snapshot, behind).text
    : diagnoseAll(snapshot, snapshot.members);
  return waiting('WaitingForSource', `Baton takes over once the source's last write has arrived. ${why}`);
}

export function planTakeover(snapshot: Recorded): Decision {
  const { set, record, members } = snapshot;
  const adoption = set.status?.adoption;
  const step = isUnderWay(adoption)
    ? adoption.phase === 'TakingOver' && planAfterAdoptedLeader(snapshot, adoption)
    : isAskedToTakeOver(snapshot) && planAsAsked(snapshot);
  if (step) return step;
  // No write rests on this rule. It only says which members there are.
  const rule = ruleOver(
    snapshot,
    members.filter(({ isWanted }) => isWanted),
  );
  return isSameJson(rule, { members: record.members, copies: record.copies }) ? {} : amended(record, rule);
}
