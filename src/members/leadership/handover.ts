import { LABEL } from '../../api/names.ts';
import type { Timers } from '../../control/timers.ts';
import { formsQuorum } from '../../protocol/quorum.ts';
import { goesSoon, reasonToAbdicate } from '../abdication.ts';
import { diagnoseAll } from '../diagnosis.ts';
import {
  isBeingReplaced,
  isHealthy,
  isLeaving,
  isOutdated,
  isPodReady,
  namesOf,
  preferring,
  wantedButDown,
} from '../facts.ts';
import { hasReachedLeader } from '../replacement.ts';
import { switchoverAskedOf } from '../requests.ts';
import { awaitProxies } from '../routing.ts';
import type { MemberView } from '../snapshot.ts';
import type { Decision, Recorded } from './decision.ts';
import { ageOfLastChange, bumped, waiting } from './decision.ts';
import { NAMED_CANDIDATE } from './election.ts';
import type { ServingLeader } from './facts.ts';

/** kube-proxy applies a change of endpoints no sooner than a second after the last. */
const ROUTING_SETTLES_MS = 1100;
/** A pod that is being deleted cannot wait for a long checkpoint. */
const HURRIED_PREPARATION_MS = 8000;

const backOffMs = (streak: number): number => Math.min(600_000, 15_000 * 2 ** (streak - 1));

interface Motive {
  cause: string;
  detail: string;
  /** The only member that may take over. */
  to?: string;
  isAskedFor?: true;
}

function motiveOf(snapshot: Recorded, leader: ServingLeader, timers: Timers): Motive | undefined {
  if (isLeaving(leader)) return { cause: 'PodDeleted', detail: `the pod of ${leader.name} is being deleted` };
  const asked = switchoverAskedOf(snapshot, leader);
  if (asked?.epoch === snapshot.record.epoch) {
    const cause = asked.candidate === undefined ? 'Requested' : NAMED_CANDIDATE;
    return { cause, detail: 'an Operation asked for it', to: asked.candidate, isAskedFor: true };
  }
  if (!leader.isWanted) return { cause: 'ScaleIn', detail: `${leader.name} is being removed` };
  return snapshot.policy.wanted.length > 1 && hasReachedLeader(snapshot, leader, timers)
    ? { cause: 'Rollout', detail: 'the rollout reached the leader' }
    : reasonToAbdicate(snapshot, leader);
}

export function candidatesFor(snapshot: Recorded, leader: ServingLeader): MemberView[] {
  const { record } = snapshot;
  const healthy = snapshot.members.filter((member) => member !== leader && isHealthy(snapshot, member));
  // The successor has to collect its copies, and can count on the old leader only if that one is not down for good.
  if (!formsQuorum(record, [leader.name, ...namesOf(healthy)])) return [];
  const byFitness = preferring<MemberView>(
    ({ isWanted }) => isWanted,
    (member) => !goesSoon(member),
    (member) => !isOutdated(snapshot, member),
    ({ name }) => name !== record.change.avoid,
  );
  return healthy
    .filter(({ name }) => record.members.includes(name) && leader.observation.closeFollowers.includes(name))
    .filter((member) => isLeaving(leader) || (member.isWanted && !isBeingReplaced(snapshot, member)))
    .toSorted(byFitness);
}

function endpointsOf({ members }: Recorded): string {
  const states = members.map(({ pod }) => [
    pod?.metadata.uid,
    pod?.metadata.deletionTimestamp,
    pod?.metadata.labels?.[LABEL.role],
    pod?.status?.podIP,
    isPodReady(pod),
  ]);
  return states.join();
}

export function planHandover(snapshot: Recorded, leader: ServingLeader, timers: Timers): Decision | undefined {
  const motive = motiveOf(snapshot, leader, timers);
  if (!motive) return undefined;
  const { change } = snapshot.record;
  const failures = change.kind === 'FailedHandover' ? change.streak : 0;
  const mayWait = !isLeaving(leader) && !motive.isAskedFor;
  if (failures > 0 && mayWait && !timers.isOver(backOffMs(failures) - ageOfLastChange(snapshot))) {
    const retry = `The next try comes ${backOffMs(failures) / 1000} s after it.`;
    return waiting(
      'HandoverFailed',
      `${leader.name} stays leader, because a handover failed: ${change.detail}. ${retry}`,
    );
  }
  const candidate = candidatesFor(snapshot, leader).find(({ name }) => name === (motive.to ?? name));
  if (!candidate) {
    const down = wantedButDown(snapshot).filter((member) => member !== leader);
    const why =
      diagnoseAll(snapshot, down) ||
      (motive.to === undefined ? 'The followers are too far behind.' : `${motive.to} is too far behind.`);
    return waiting('NoCandidate', `${leader.name} stays leader until another member can take over. ${why}`);
  }
  const wait = awaitProxies(snapshot, leader, timers);
  if (wait) return { wait };
  const isHurried = isLeaving(leader) && timers.hasLasted('preparing', HURRIED_PREPARATION_MS);
  const hasSettled = timers.hasLasted(`endpoints/${endpointsOf(snapshot)}`, ROUTING_SETTLES_MS);
  if (isHurried || (hasSettled && leader.observation.prepared)) {
    return bumped(snapshot, {
      kind: 'Handover',
      cause: motive.cause,
      detail: motive.detail,
      from: leader.name,
      to: candidate.name,
      streak: failures + 1,
    });
  }
  const message = `${leader.name} is handing over to ${candidate.name}: ${motive.detail}.`;
  return { ...waiting('HandingOver', message), prepare: true };
}
