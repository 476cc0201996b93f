/** The meta group, which every core belongs to, and how a core is taken out of it. */
import type { Roster } from '../../api/roster.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import type { Peer } from '../../protocol/messages.ts';
import { copyUnderWay, streamsOn } from './groups.ts';
import { memberOf, peerIdOf, serverName } from './names.ts';
import type { Going } from './objections.ts';
import { judge } from './objections.ts';
import type { Replica, Report, View } from './reports.ts';
import { isHeard, metaLeaderIn } from './reports.ts';
import type { System } from './system.ts';

const POLL_MS = 500;
/** Less than an action's deadline, so that status says what a removal waits for. */
const REMOVAL_MS = 25_000;

function memberBehind({ name, peer }: Replica, { seats }: Roster): string {
  if (peerIdOf(name) === peer) return memberOf(name);
  const seated = Object.entries(seats).find(
    ([member, { volumeId = '' }]) => peerIdOf(serverName(member, volumeId)) === peer,
  );
  return seated?.[0] ?? `unknown-${peer}`;
}

/** From the meta leader's view. */
export function peersIn({ leader = '', replicas }: View, roster: Roster): Peer[] {
  const names = new Set([memberOf(leader), ...replicas.map((replica) => memberBehind(replica, roster))]);
  return [...names].toSorted().map((name) => ({ name, isVoter: true }));
}

/** Why the server may not go yet. It begins the moves that will end that. */
export async function clear(
  system: System,
  reports: Report[],
  { server, ...leave }: Going & { server: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const { objection, moves } = judge(streamsOn(server, reports), memberOf(server), leave);
  for (const stream of moves) await system.moveOff(stream, server, signal);
  return objection ?? (leave.isForGood ? copyUnderWay(reports) : undefined);
}

export interface Removal {
  system: System;
  roster: Roster;
  target: string;
  allowsLossyMoves: boolean;
  /** Whether a companion will keep this core company, should it be the last. */
  hasCompanion: (meta: View) => boolean;
}

/** Takes one step, and gives what is left to wait for. */
async function advance(
  { system, roster, target, allowsLossyMoves, hasCompanion }: Removal,
  signal: AbortSignal,
): Promise<string | undefined> {
  const reports = await system.survey(signal);
  const meta = metaLeaderIn(reports)?.meta ?? { replicas: [] };
  if (memberOf(meta.leader ?? '') === target) return `${target} leads`;
  const leaving = meta.replicas.find((replica) => memberBehind(replica, roster) === target);
  if (!leaving) return undefined;
  const staying = peersIn(meta, roster).flatMap(({ name }) => (name === target ? [] : [name]));
  if (staying.length === 1 && !hasCompanion(meta)) return "the last core's companion has not joined";
  // The replicas of a server that is down cannot be moved. JetStream makes them anew from the others.
  if (isHeard(leaving) || reports.some(({ server }) => server === leaving.name)) {
    const objection = await clear(
      system,
      reports,
      { server: leaving.name, isForGood: true, absent: [], staying, allowsLossyMoves },
      signal,
    );
    if (objection !== undefined) return objection;
  }
  await system.removePeer(leaving.peer, signal);
  return `JetStream still lists ${target}`;
}

export async function removeMember(removal: Removal, signal: AbortSignal): Promise<void> {
  const deadline = systemClock.now() + REMOVAL_MS;
  for (; ; await sleep(systemClock, POLL_MS, signal)) {
    signal.throwIfAborted();
    const obstacle = await advance(removal, signal);
    if (obstacle === undefined) return;
    if (systemClock.now() > deadline) throw new Error(obstacle);
  }
}
