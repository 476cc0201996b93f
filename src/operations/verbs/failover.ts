import type { VerbFields } from '../../api/operation.ts';
import { followsSource } from '../../api/record.ts';
import { faultOf } from '../../control/conditions.ts';
import { epochOf } from '../../members/requests.ts';
import { checkLeaderChange, instead, setsNamed, setToLead } from '../choices.ts';
import { Failure } from '../failure.ts';
import { done, running, settledLeader } from '../progress.ts';
import type { Verb } from '../verb.ts';
import { LIVE_PHASES } from '../verb.ts';

export const failover: Verb<VerbFields['failover']> = {
  startsFrom: LIVE_PHASES,
  waitsIn: [],
  runsWhilePaused: true,
  jumpsQueue: true,

  check: (fields, target) => checkLeaderChange(target, 'failover', fields),

  begin(fields, target) {
    const { candidate, expectedEpoch, acceptDataLoss = false } = fields;
    const snapshot = setToLead(target, 'failover', fields);
    const { set, regime } = snapshot;
    const epoch = epochOf(snapshot);
    if (epoch !== (expectedEpoch ?? epoch)) {
      const fault = `${set.metadata.name} is in epoch ${epoch}, not ${expectedEpoch}. Look at its status again.`;
      throw new Failure('EpochChanged', `failover.expectedEpoch: ${fault}`);
    }
    if (!regime.unavailability(snapshot, undefined) && !followsSource(snapshot.record))
      throw new Failure(
        'Serving',
        `${set.metadata.name} serves. A switchover moves a healthy leader, and loses nothing.`,
      );
    const outlook = regime.failoverOutlook(snapshot, candidate);
    if ('refusal' in outlook) throw new Failure('NoCandidate', outlook.refusal);
    const { candidates, risk } = outlook;
    if (candidate !== undefined && !candidates.includes(candidate)) {
      const choices = instead(candidates.map((name) => ({ name })));
      throw new Failure(
        'UnfitCandidate',
        `failover.candidate: ${candidate} does not answer with its data intact. ${choices}`,
      );
    }
    if (risk !== undefined && !acceptDataLoss)
      throw new Failure(
        'WouldRiskData',
        `Nothing was changed. If it goes ahead: ${risk} To accept that, set failover.acceptDataLoss.`,
      );
    const passedOver =
      acceptDataLoss && candidate !== undefined ? `Every write that has not reached ${candidate} is lost.` : undefined;
    return {
      sets: [set.metadata.name],
      members: candidate === undefined ? candidates : [candidate],
      request: { failover: { epoch, candidate, acceptDataLoss } },
      risk: risk ?? passedOver,
    };
  },

  follow({ target, work }) {
    const [snapshot] = setsNamed(target, work.sets);
    const { epoch = 0, candidate } = work.request?.failover ?? {};
    const names = (work.members ?? []).map((name) => ({ name }));
    const leader = snapshot && settledLeader(snapshot);
    if (!snapshot || leader === undefined) {
      const record = snapshot?.record;
      const isOvertaken = record && record.epoch > epoch + 1 && snapshot && faultOf(snapshot.set, 'Available');
      if (isOvertaken && record.leader === undefined)
        throw new Failure('LeaderFailed', 'The new leader failed too. Look at the status again.');
      return { members: names.map((member) => running(member, 'choosing a leader')) };
    }
    if (leader !== (candidate ?? leader))
      throw new Failure('OtherLeader', `${leader} leads, and not ${candidate}. A switchover can move the lead now.`);
    const members = names.map((member) => done(member, member.name === leader ? 'leads' : `follows ${leader}`));
    if (epochOf(snapshot) === epoch)
      return { members, result: `${leader} serves again by itself. Nothing was changed.` };
    const loss = snapshot.record?.change.lossy ? ' Writes that had not reached it are lost.' : '';
    return { members, result: `${leader} leads.${loss}` };
  },
};
