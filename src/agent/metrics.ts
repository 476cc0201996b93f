/** What one member tells Prometheus. The scrape adds the labels that say which member it is. */
import type { Sample } from '../base/exposition.ts';
import { metric } from '../base/exposition.ts';
import type { Observation } from '../protocol/messages.ts';
import type { Replication } from '../protocol/replication.ts';
import { behind } from '../protocol/replication.ts';
import type { Space } from './space.ts';

const role = metric('baton_member_role', 'Always 1. Its label tells the role, which is none while it has no role.');
const ready = metric('baton_member_ready', '1 while the member serves and has caught up, and otherwise 0.');
const lag = metric('baton_member_lag_bytes', "How much of its leader's log the member named has yet to receive.");
const position = metric('baton_member_position_entries', "How many entries of the engine's log are committed here.");
const connections = metric('baton_member_connections', "Open connections from other pods to the clients' ports.");
const sessions = metric('baton_member_sessions', 'Sessions that a broker holds, connected or not.');
const usedBytes = metric('baton_member_volume_used_bytes', 'What is used of the file system that holds its data.');
const sizeBytes = metric('baton_member_volume_size_bytes', 'What is used of it, and what the engine may still use.');

export interface Figures {
  name: string;
  observation: Observation;
  replication: Replication;
  /** Unset without a claim, where it would be the node's. */
  space: Space | undefined;
  connections: number | undefined;
}

function roleIn({ state, role: reported, engine }: Observation): string {
  if (engine !== 'up') return 'none';
  return state === 'leader' || state === 'follower' ? state : (reported ?? 'none');
}

/** A leader speaks for its followers, since only it knows both positions at one instant. Others may stream from it too. */
function lagSamples({ name, observation, replication }: Figures): Sample[] {
  const { position: own, followers = [], sourcePosition } = replication;
  const ofFollowers = Object.keys(observation.record?.volumes ?? {}).map((member) =>
    lag(behind(own, followers.find((one) => one.name === member)?.position), { member }),
  );
  return [...ofFollowers, lag(behind(sourcePosition, own), { member: name })];
}

export function memberSamples(figures: Figures): Sample[] {
  const { observation, replication, space, connections: open } = figures;
  const { unit, position: own, load } = replication;
  return [
    role(1, { role: roleIn(observation) }),
    ready(observation.ready),
    ...(unit === 'bytes' ? lagSamples(figures) : [position(own === undefined ? own : BigInt(own))]),
    connections(open),
    sessions(load?.sessions),
    usedBytes(space?.usedBytes),
    sizeBytes(space && space.usedBytes + space.freeBytes),
  ];
}
