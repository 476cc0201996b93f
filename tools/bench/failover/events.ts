/** What is done to a contender while a client writes. */
import type { Pod } from '../../../src/kube/objects.ts';
import { signalProcesses } from '../../testbed/api.ts';
import type { LeaderFault } from '../../testbed/leader-faults.ts';
import { LEADER_FAULTS } from '../../testbed/leader-faults.ts';
import { BATON } from './baton.ts';
import type { Contender } from './contender.ts';

export interface Event {
  name: string;
  /** Undefined if it does not apply to this contender. */
  faultFor(contender: Contender): LeaderFault | undefined;
  /** The event whose figure stands for a peer that this one does not apply to. */
  standIn?: Event;
  /** Where Baton's active operator is put, relative to the leader's node. */
  operator?: 'on' | 'off';
  replacesEveryPod?: true;
}

export const SWITCHOVER: Event = {
  name: 'Switchover',
  faultFor: (contender) =>
    contender.beginSwitchover && { inject: (leader: Pod) => contender.beginSwitchover?.(leader) },
};

/** Patroni does not replace pods, and no roll of it could do without a switchover. */
export const ROLL: Event = {
  name: 'Rolling restart',
  faultFor: (contender) => contender.beginRoll && { inject: () => contender.beginRoll?.() },
  standIn: SWITCHOVER,
  replacesEveryPod: true,
};

export const ENGINE_KILLED: Event = {
  name: 'Engine killed',
  faultFor: ({ engine }) => ({ inject: (leader) => signalProcesses(leader, engine, 'SIGKILL') }),
};

export const POD_DELETED: Event = { name: 'Pod deleted', faultFor: () => LEADER_FAULTS['pod deleted'] };
export const NODE_LOST: Event = {
  name: 'Node lost',
  faultFor: () => LEADER_FAULTS['node loses power'],
  operator: 'off',
};
export const NODE_CUT: Event = { name: 'Node cut off', faultFor: () => LEADER_FAULTS['node cut off'], operator: 'off' };

export const withOperator = (standIn: Event): Event => ({
  name: `${standIn.name}, with the operator`,
  faultFor: (contender) => (contender.name === BATON ? standIn.faultFor(contender) : undefined),
  standIn,
  operator: 'on',
});
