/**
 * A forced failover, where the engine has lost its quorum: one survivor founds the group anew from its own data.
 *
 * 1. The roster names the survivor. Every agent that hears of it stops its engine, and keeps its seat and its data.
 * 2. The survivor drops the others from its engine's list, while closed to everybody, and stores that it has.
 * 3. The roster takes the others' seats. Only then does the survivor serve, and they join again empty.
 *
 * Until the last step nothing is deleted, so a later request can name another survivor.
 */
import { isUnderWay } from '../../api/bootstrap.ts';
import type { Refounding } from '../../api/roster.ts';
import { underWay } from '../../api/roster.ts';
import { listOf } from '../../base/wording.ts';
import { warning } from '../../control/effects.ts';
import type { Timers } from '../../control/timers.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import { diagnoseAll } from '../diagnosis.ts';
import { isLeaving, memberNamed, namesOf, preferring } from '../facts.ts';
import type { FailoverOutlook } from '../regime.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';
import type { Decision, Rostered } from './decision.ts';
import { amended, waiting } from './decision.ts';
import { seatedView, seatOf } from './facts.ts';

/** An election gets its chance, and an engine that cannot read its data has exited by then. */
const STANDS_FOR_MS = 3000;

const positionOf = ({ observation }: MemberView): bigint => BigInt(observation?.position ?? -1);

/** The voters that answer with their data intact, the furthest first. */
function survivorsOf(snapshot: Snapshot): MemberView[] {
  const chosen = underWay(snapshot.roster)?.member;
  return snapshot.members
    .filter((member) => {
      const { data, state } = seatedView(snapshot, member) ?? {};
      const isUp = (state === 'running' || chosen !== undefined) && !isLeaving(member);
      return data === 'intact' && isUp && seatOf(snapshot, member.name)?.isVoter;
    })
    .toSorted((a, b) => Number(positionOf(b) - positionOf(a)))
    .toSorted(preferring<MemberView>(({ name }) => name !== chosen));
}

function riskOf(snapshot: Snapshot, survivors: MemberView[], keeper: string): string {
  const seated = snapshot.members.filter(({ name }) => seatOf(snapshot, name));
  const unheard = namesOf(seated.filter(({ observation }) => !observation));
  const untold = namesOf(survivors.filter((member) => positionOf(member) < 0n));
  return [
    `Every acknowledged write that ${keeper} has not seen committed is lost, even if the others return.`,
    'Their data is deleted, and they join again empty.',
    ...(survivors.length > 1 && untold.length > 0
      ? [`It is not known how far the log of ${listOf(untold, 'or')} reaches.`]
      : []),
    ...(unheard.length >= majorityOf(seated.length)
      ? [`If ${listOf(unheard)} still run, they may go on acknowledging writes, which are lost too.`]
      : []),
  ].join(' ');
}

export function failoverOutlook(snapshot: Snapshot, candidate: string | undefined): FailoverOutlook {
  const { roster, policy, members } = snapshot;
  if (!policy.traits.canRefound)
    return {
      refusal: 'This engine elects its own leader, and needs a majority of its voters for that: bring them back.',
    };
  if (!roster) return { refusal: 'The group has not been founded yet, so there is no leader to replace.' };
  const seated = members.filter(({ name }) => seatOf(snapshot, name));
  const survivors = survivorsOf(snapshot);
  const led = seated.find((member) => seatedView(snapshot, member)?.role !== undefined);
  if (!underWay(roster) && led) return { refusal: `${led.name} says that it has a leader, so the quorum is not lost.` };
  if (!underWay(roster) && survivors.length >= majorityOf(seated.length)) {
    const fix = 'They elect a leader as soon as they have started and can reach each other.';
    return { refusal: `A majority still runs with its data intact: ${listOf(namesOf(survivors).toSorted())}. ${fix}` };
  }
  const candidates = namesOf(survivors.filter(({ observation }) => observation?.refounded !== undefined));
  const [best] = candidates;
  if (best !== undefined) return { candidates, risk: riskOf(snapshot, survivors, candidate ?? best) };
  if (survivors.length === 0)
    return { refusal: `No voter answers with its data intact. ${diagnoseAll(snapshot, seated)}` };
  return {
    refusal: `The agent of ${listOf(namesOf(survivors))} is too old to found a group anew: delete its pod first.`,
  };
}

/** A request holds however the serial moves, until a refounding that began after it has answered it. */
function planStart(snapshot: Rostered, timers: Timers): Decision | undefined {
  const { roster, requests } = snapshot;
  const request = requests
    .flatMap(({ failover }) => failover ?? [])
    .findLast(({ epoch, acceptDataLoss }) => acceptDataLoss && epoch >= (roster.refounding?.serial ?? 0));
  const outlook = request && failoverOutlook(snapshot, request.candidate);
  if (!outlook || 'refusal' in outlook) return undefined;
  const member = outlook.candidates.find((name) => name === (request.candidate ?? name));
  if (member === undefined || !timers.hasLasted(`survivor/${member}`, STANDS_FOR_MS)) return undefined;
  return amended(roster, { refounding: { serial: roster.serial + 1, member, isDone: false }, task: undefined });
}

function planEnd(snapshot: Rostered, refounding: Refounding): Decision {
  const { roster } = snapshot;
  const { member: name, serial } = refounding;
  const member = memberNamed(snapshot, name);
  const seat = roster.seats[name];
  if (!member || !seat || seatedView(snapshot, member)?.refounded !== serial) {
    const why = diagnoseAll(snapshot, member ? [member] : []);
    return waiting(
      'Refounding',
      `The group is being founded anew from ${name}. If it cannot be, ask for another failover. ${why}`,
    );
  }
  const seats = { [name]: { volumeId: seat.volumeId, isFounder: false, isJoining: false, isVoter: true } };
  const news = `${name} has founded the group anew: an Operation asked for it. Writes that had not reached it are lost.`;
  const events = isUnderWay(snapshot.set.status?.adoption) ? [] : [warning('Failover', news)];
  return amended(roster, { refounding: { ...refounding, isDone: true }, seats, leader: name }, ...events);
}

export function planRefounding(snapshot: Rostered, timers: Timers): Decision | undefined {
  const refounding = underWay(snapshot.roster);
  return planStart(snapshot, timers) ?? (refounding && planEnd(snapshot, refounding));
}
