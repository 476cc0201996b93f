/** One member's agent has the engine do it. Meanwhile no member of that set begins to drain. */
import type { VerbFields } from '../../api/operation.ts';
import { isLeaving, takesClients } from '../../members/facts.ts';
import type { Snapshot } from '../../members/snapshot.ts';
import { partNamed, setsNamed } from '../choices.ts';
import { Failure } from '../failure.ts';
import { done, pending, running } from '../progress.ts';
import type { Target } from '../target.ts';
import { describe } from '../target.ts';
import type { Verb } from '../verb.ts';

/** By default the tier that the clients are sent to. */
function setToBalance(target: Target, component: string | undefined): Snapshot | undefined {
  if (component !== undefined)
    return setsNamed(target, [partNamed(target, 'rebalance.component', component).setName])[0];
  return (
    target.sets.find(({ parent, policy }) => parent && policy.size > 0) ??
    target.sets.find(({ policy }) => policy.size > 0)
  );
}

export const rebalance: Verb<VerbFields['rebalance']> = {
  startsFrom: ['Running'],
  waitsIn: ['Creating', 'Updating', 'Degraded', 'Failed'],

  check({ component }, target) {
    if (setToBalance(target, component)?.policy.traits.rebalances === undefined && target.sets.length > 0)
      throw new Failure('Unsupported', `rebalance: the engine of ${describe(target)} cannot move sessions.`);
  },

  begin({ component, ...settings }, target) {
    const snapshot = setToBalance(target, component);
    const [runner, other] = snapshot?.members.filter((member) => takesClients(snapshot, member)) ?? [];
    if (!snapshot || !runner || !other)
      throw new Failure(
        'NoMembers',
        'rebalance: fewer than two members take clients, so there is nothing to even out.',
      );
    const request = { rebalance: { podUid: runner.pod?.metadata.uid ?? '', settings } };
    return { sets: [snapshot.set.metadata.name], request };
  },

  follow({ operation, target, work }) {
    const members = setsNamed(target, work.sets).flatMap((snapshot) => snapshot.members.filter(({ pod }) => pod));
    const runner = members.find(({ pod }) => pod?.metadata.uid === work.request?.rebalance?.podUid);
    if (!runner || isLeaving(runner)) throw new Failure('RebalanceFailed', 'The pod that ran it is gone. Ask again.');
    const seen = runner.observation?.rebalance;
    const { state, output = '' } = seen?.id === operation.metadata.uid && seen ? seen : {};
    if (state === 'failed') throw new Failure('RebalanceFailed', `${runner.name}: ${output.replace(/\.$/, '')}.`);
    if (state === 'succeeded') return { members: members.map((member) => done(member, 'balanced')), result: output };
    return {
      members: members.map((member) => {
        if (state !== 'running') return pending(member);
        if (member.observation?.refusal !== undefined) return running(member, 'giving sessions away');
        return member === runner ? running(member, 'coordinating') : pending(member);
      }),
    };
  },
};
