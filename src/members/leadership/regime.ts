import { ROLE } from '../../api/drivers.ts';
import { isHalted } from '../../api/record.ts';
import { formsQuorum, majorityOf } from '../../protocol/quorum.ts';
import { isLeaving, isPodReady, namesOf } from '../facts.ts';
import type { Regime } from '../regime.ts';
import type { Recorded } from './decision.ts';
import { ageOfLastChange } from './decision.ts';
import { diagnoseByRecord, unavailability } from './diagnosis.ts';
import { canDegrade, currentView, isCounted, servingLeader } from './facts.ts';
import { candidatesFor } from './handover.ts';
import { failoverOutlook } from './override.ts';

/** Members detach and attach again around a handover. */
const HANDOVER_SETTLES_MS = 5000;

export const byRecord: Regime = {
  leader: servingLeader,
  lastLeader: ({ record }) => record?.leader,

  successors(snapshot) {
    const leader = servingLeader(snapshot);
    return leader ? candidatesFor(snapshot as Recorded, leader) : [];
  },
  failoverOutlook,

  roleOf(snapshot, member) {
    if (member === servingLeader(snapshot)) return ROLE.leader;
    return currentView(snapshot, member)?.state === 'follower' ? ROLE.follower : undefined;
  },

  /** The engine has to say at both ends that the member replicates. */
  isHealthy(snapshot, member) {
    const leader = servingLeader(snapshot);
    const observation = currentView(snapshot, member);
    if (!leader || !observation?.ready || isLeaving(member) || !isPodReady(member.pod)) return false;
    return member === leader || (observation.streaming && leader.observation.followers.includes(member.name));
  },

  mayBeServing(snapshot, { name, contact }) {
    // Nodes that have lost the control plane look like this, and their members serve on.
    if (contact === 'silent' && !servingLeader(snapshot)) return true;
    if (name !== snapshot.record?.leader) return servingLeader(snapshot)?.observation.followers.includes(name) ?? false;
    return snapshot.members.some((follower) => follower.observation?.streaming);
  },

  knows: ({ record }, { name }) => record !== undefined && (name in record.volumes || isCounted(record, name)),
  hasJoined: ({ record }, { name }) => record?.members.includes(name) ?? false,
  /** Its lineage shows whether an old volume needs a rewind or a copy. */
  needsNewVolume: () => false,

  canReadmit: () => true,

  nextToLeave: () => undefined,

  budget({ members, record, policy }) {
    const names = namesOf(members.filter(({ name, isWanted }) => isWanted || (record && isCounted(record, name))));
    return { names, minAvailable: names.length === 2 && canDegrade(policy, 2) ? 1 : majorityOf(names.length) };
  },

  /** A set of two first records the member out. */
  allowsRestart: ({ record }, rest, isOutageAskedFor) =>
    record?.earlier.length === 0 && (isOutageAskedFor || formsQuorum(record, rest)),

  isReadyToHalt(snapshot) {
    const { record, members } = snapshot;
    const isSealed = members.every(
      (member) => !member.observation || currentView(snapshot, member)?.state === 'sealed',
    );
    return !record || (record.leader === undefined && isSealed);
  },

  diagnose: diagnoseByRecord,
  unavailability,

  unsettledness({ record, policy }) {
    if (record?.earlier.length === 0 && policy.wanted.every((name) => record.members.includes(name))) return undefined;
    return { reason: 'ChangingRule', message: 'The leader has yet to confirm which members acknowledge writes.' };
  },

  isChangingLeader(snapshot) {
    const { set, record, members } = snapshot;
    if (!record || set.status?.servedEpoch === record.epoch) return false;
    const leader = servingLeader(snapshot)?.observation;
    if (leader?.confirmedSerial === undefined) return true;
    return !members.every((member) => {
      const isAttached = leader.followers.includes(member.name) && currentView(snapshot, member)?.streaming;
      return !member.observation || isAttached || member.name === record.leader;
    });
  },

  isPlannedChange(snapshot, timers) {
    if (isHalted(snapshot.record)) return true;
    const kind = snapshot.record?.change.kind;
    if (kind !== 'Handover' && kind !== 'FailedHandover') return false;
    return !timers.isOver(HANDOVER_SETTLES_MS - ageOfLastChange(snapshot as Recorded));
  },
};
