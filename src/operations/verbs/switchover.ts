import type { VerbFields } from '../../api/operation.ts';
import { THE_SOURCE } from '../../api/record.ts';
import { goesSoon } from '../../members/abdication.ts';
import { diagnose, diagnoseAll } from '../../members/diagnosis.ts';
import { can, isHealthy, memberNamed, wantedButDown } from '../../members/facts.ts';
import { epochOf } from '../../members/requests.ts';
import type { MemberView, Snapshot } from '../../members/snapshot.ts';
import { isReplicating } from '../../members/source.ts';
import { checkLeaderChange, instead, setsNamed, setToLead } from '../choices.ts';
import { Failure } from '../failure.ts';
import { done, goingDown, running, settledLeader } from '../progress.ts';
import type { Verb } from '../verb.ts';
import { beginTakeover, followTakeover } from './takeover.ts';

function checkCandidate(snapshot: Snapshot, leader: MemberView, candidate: string | undefined): void {
  const able = snapshot.regime.successors(snapshot);
  // The lead would come straight back from one whose pod is about to go.
  const fit = goesSoon(leader) ? able : able.filter((member) => !goesSoon(member));
  const doomed = able.find(({ name }) => name === (candidate ?? name));
  if (candidate === leader.name || fit.some(({ name }) => name === (candidate ?? name))) return;
  if (doomed)
    throw new Failure(
      'UnfitCandidate',
      `${doomed.name} cannot take over: its node is being drained, or its claim deleted.`,
    );
  if (candidate === undefined) {
    const down = wantedButDown(snapshot);
    const why = diagnoseAll(snapshot, down) || 'No other member votes and has caught up.';
    throw new Failure('UnfitCandidate', `No member can take over from ${leader.name}. ${why}`);
  }
  const member = memberNamed(snapshot, candidate);
  const why =
    member && !isHealthy(snapshot, member)
      ? diagnose(snapshot, member).text
      : `${candidate} is no voter of ${snapshot.set.metadata.name} that has caught up.`;
  throw new Failure('UnfitCandidate', `switchover.candidate: ${why} ${instead(fit)}`);
}

function checkCandidateRemains({ policy }: Snapshot, leader: string, candidate: string | undefined): void {
  if (policy.wanted.some((name) => name !== leader && name === (candidate ?? name))) return;
  throw new Failure('Superseded', `An edit of the spec removed ${candidate ?? 'every member that could take over'}.`);
}

/** It gets one try. */
function whyItFailed({ record, roster }: Snapshot, epoch: number): string | undefined {
  if (record) return record.epoch > epoch ? record.change.detail : undefined;
  const task = roster?.task;
  return task?.action === 'switchover' && task.id > epoch ? task.failure?.message.replace(/\.$/, '') : undefined;
}

export const switchover: Verb<VerbFields['switchover']> = {
  startsFrom: ['Running', 'Degraded', 'Failed'],
  waitsIn: ['Creating', 'Updating'],

  check: (fields, target) => checkLeaderChange(target, 'switchover', fields),

  begin(fields, target) {
    const snapshot = setToLead(target, 'switchover', fields);
    const { set, regime } = snapshot;
    const { name } = set.metadata;
    if (!can(snapshot, 'switchover')) throw new Failure('Unsupported', `${name} declares no way to hand over.`);
    if (isReplicating(snapshot)) return beginTakeover(snapshot, fields.candidate);
    const leader = regime.leader(snapshot);
    if (!leader) throw new Failure('NoLeader', `${name} has no leader that could hand over. A failover replaces one.`);
    const { candidate } = fields;
    checkCandidate(snapshot, leader, candidate);
    const epoch = epochOf(snapshot);
    const request = candidate === leader.name ? undefined : { switchover: { epoch, from: leader.name, candidate } };
    return { sets: [name], members: [leader.name], request };
  },

  follow({ target, work }) {
    const asked = work.request?.switchover;
    const from = { name: work.members?.[0] ?? '' };
    if (!asked) return { members: [done(from, 'leads')], result: `${from.name} already leads.` };
    const [snapshot] = setsNamed(target, work.sets);
    if (asked.from === THE_SOURCE) return followTakeover(snapshot);
    const leader = snapshot && settledLeader(snapshot);
    if (!snapshot || leader === undefined) return { members: [running(from, 'handing over')] };
    if (leader === from.name) {
      const why = whyItFailed(snapshot, asked.epoch);
      if (why !== undefined) throw new Failure('HandoverFailed', `${leader} stays leader: ${why}.`);
      checkCandidateRemains(snapshot, leader, asked.candidate);
      const member = memberNamed(snapshot, leader);
      return { members: member ? [goingDown(snapshot, member)] : [] };
    }
    const change = snapshot.record?.change;
    if (change && (change.kind !== 'Handover' || change.lossy)) {
      const loss = change.lossy ? ' Writes that had not reached it are lost.' : '';
      throw new Failure('OtherLeader', `${leader} leads, but not by a handover: ${change.detail}.${loss}`);
    }
    if (leader !== (asked.candidate ?? leader))
      throw new Failure('OtherLeader', `${leader} has taken the lead, and not ${asked.candidate}.`);
    return { members: [done(from, `handed over to ${leader}`)], result: `${leader} leads in place of ${from.name}.` };
  },
};
