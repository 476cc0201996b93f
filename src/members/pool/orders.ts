import type { Roster } from '../../api/roster.ts';
import { ROSTER_FORMAT } from '../../api/roster.ts';
import type { Observation } from '../../protocol/messages.ts';
import { assignmentFor } from '../assignment.ts';
import type { LeadershipPlan } from '../lane.ts';
import type { Snapshot } from '../snapshot.ts';

/**
 * A stateless member joins nothing, so to its agent it is a group of one, which lasts as long as its pod. The serial rises
 * with the spec's generation, so that the agent refuses an operator whose cache lags, and also when a new set adopts it.
 */
function rosterOfOne(name: string, { podUid, volumeId }: Observation, serial: number): Roster {
  const seat = { volumeId, isFounder: true, isJoining: false, isVoter: false };
  return { format: ROSTER_FORMAT, datasetId: podUid, serial, founders: [name], seats: { [name]: seat } };
}

const GENERATIONS_PER_MS = 1000;

const serialOf = ({ set: { metadata } }: Snapshot): number =>
  (Date.parse(metadata.creationTimestamp ?? '') || 0) * GENERATIONS_PER_MS + (metadata.generation ?? 1);

export function planOrders(snapshot: Snapshot): LeadershipPlan {
  const messages = snapshot.members.flatMap((member): LeadershipPlan['messages'] => {
    const { name, pod, observation } = member;
    if (!pod || !observation) return [];
    const roster = rosterOfOne(name, observation, serialOf(snapshot));
    const assignment = assignmentFor(snapshot, member, { roster, handsOver: false });
    return assignment ? [{ pod, message: { type: 'assign', assignment } }] : [];
  });
  return { messages, effects: [], wait: undefined, isCutOff: false };
}
