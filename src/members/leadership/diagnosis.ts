import type { Wait } from '../../control/conditions.ts';
import type { Observation } from '../../protocol/messages.ts';
import { formsQuorum } from '../../protocol/quorum.ts';
import { hasServed } from '../datasets.ts';
import { diagnose, diagnoseAll, RESET_STATUS } from '../diagnosis.ts';
import { memberNamed, namesOf } from '../facts.ts';
import type { Finding } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import { collectsCopies, currentView, servingLeader } from './facts.ts';

export function diagnoseByRecord(snapshot: Snapshot, member: MemberView, observation: Observation): Finding {
  const { name } = member;
  const { record } = snapshot;
  if (record && observation.record && observation.record.epoch > record.epoch) {
    return [`holds a newer record than this status: ${RESET_STATUS}`, true];
  }
  if (
    record &&
    observation.data !== 'empty' &&
    (record.volumes[name] ?? observation.volumeId) !== observation.volumeId
  ) {
    return ['is on a volume that was replaced: delete its claim and pod to rebuild it', true];
  }
  if (observation.problem !== undefined) return [`fails: ${observation.problem}`, true];
  if (observation.engine === 'hung') return ['runs an engine that does not answer', true];
  if (observation.state === 'changing') return [`is ${observation.activity ?? 'starting'}`, false];
  if (!currentView(snapshot, member)) return ['is waiting for its order', false];
  // The members of a new dataset wait empty for the first, however long that takes to initialise.
  const isSound = observation.data === 'intact' || (observation.data === 'empty' && !hasServed(snapshot));
  if (observation.state === 'sealed') return [`is sealed, and its data is ${observation.data}`, !isSound];
  if (observation.engine !== 'up') return ['is starting its engine', false];
  const isReplicating = observation.streaming && servingLeader(snapshot)?.observation.followers.includes(name);
  if (observation.state === 'follower' && !isReplicating) return [`does not replicate from ${record?.leader}`, false];
  return [observation.ready ? 'is not yet Ready in Kubernetes' : 'is catching up', false];
}

export function unavailability(snapshot: Snapshot, leadership: Wait | undefined): Wait | undefined {
  const { record, members } = snapshot;
  const leader = memberNamed(snapshot, record?.leader);
  const serving = servingLeader(snapshot);
  if (!record || !leader) return leadership ?? { reason: 'ChoosingLeader', message: 'A leader is being chosen.' };
  if (serving && collectsCopies(record, serving)) {
    if (serving.observation.confirmedSerial !== undefined) return undefined;
    return { reason: 'NoQuorum', message: `${leader.name} has yet to confirm that its followers acknowledge writes.` };
  }
  if (serving) {
    const missing = members.filter(({ name }) => record.members.includes(name) && name !== leader.name);
    const absent = missing.filter(({ name }) => !serving.observation.followers.includes(name));
    const { durability, traits } = snapshot.policy;
    const mayRelax = durability === 'Required' && traits.durabilities.includes('Preferred');
    const remedy = mayRelax ? ', or set durability to Preferred' : '';
    return {
      reason: 'NoQuorum',
      message: `Writes wait for a follower of ${leader.name}: bring one back${remedy}. ${diagnoseAll(snapshot, absent)}`,
    };
  }
  // The followers can vouch for a leader that only the operator cannot reach.
  const streaming = namesOf(members.filter((member) => currentView(snapshot, member)?.streaming));
  if (!leader.observation && streaming.length > 0 && formsQuorum(record, [leader.name, ...streaming])) return undefined;
  return leadership ?? { reason: 'LeaderNotServing', message: diagnose(snapshot, leader).text };
}
