/** Whether the streams can do without a core, and which of them have to move first. */
import { listOf } from '../../base/wording.ts';
import type { Leave } from '../../protocol/messages.ts';
import { majorityOf } from '../../protocol/quorum.ts';
import type { Group, StreamGroup } from './groups.ts';
import { ALLOW_LOSSY_MOVES } from './names.ts';

/** A group with fewer replicas can spare none. */
const SPARES_ONE = 3;
/** Each move copies a whole stream. */
const MOVES_AT_ONCE = 4;

export type Going = Pick<Leave, 'isForGood' | 'absent' | 'staying'> & { allowsLossyMoves: boolean };

export interface Verdict {
  objection?: string;
  /** The streams whose move off this member is to begin now. */
  moves: string[];
}

function whyNeeded({ title, size, members, current }: Group, member: string, absent: string[]): string | undefined {
  if (members.length === 0) return `${title} has no leader`;
  const others = members.filter((name) => name !== member);
  const down = others.filter((name) => !current.includes(name) || absent.includes(name)).toSorted();
  const isTooSmall = size < SPARES_ONE;
  if (isTooSmall ? down.length === 0 : others.length - down.length >= majorityOf(members.length)) return undefined;
  const cause =
    down.length === 0
      ? `it has only ${members.length} of its ${size} replicas`
      : `its replica on ${listOf(down, 'and')} is down or behind`;
  return `${title} would lose its quorum: ${cause}`;
}

export function judge(
  streams: StreamGroup[],
  member: string,
  { isForGood, absent, staying, allowsLossyMoves }: Going,
): Verdict {
  const tooLarge = isForGood ? streams.find(({ size }) => size > staying.length) : undefined;
  if (tooLarge) {
    const objection = `${tooLarge.title} has ${tooLarge.size} replicas, and only ${staying.length} of the cores would stay: lower its replicas, or keep more cores`;
    return { objection, moves: [] };
  }
  // One that returns empty may have no other core to give a replica to. It then gets that replica back from the rest.
  const room = staying.filter((name) => name !== member).length;
  const going = isForGood ? streams.filter(({ size }) => size <= room || size < SPARES_ONE) : [];
  const stuck = going.find(({ size }) => size > room);
  if (stuck) return { objection: `${stuck.title} needs its replica here, and no core can take it: add one`, moves: [] };
  const moving = going.filter(
    ({ members, size }) => members.length > size || (members.length > 0 && !members.includes(member)),
  );
  // In a move the new replica can come to lead before it has the messages, and it then has the old one deleted.
  const exposed = allowsLossyMoves ? undefined : going.find((stream) => stream.size === 1 && !moving.includes(stream));
  if (exposed) {
    const objection = `${exposed.title} has one replica, and nats-server can lose all of it in a move: delete it, or back it up and set the parameter ${ALLOW_LOSSY_MOVES}`;
    return { objection, moves: [] };
  }
  const groups = streams.flatMap((stream) => (moving.includes(stream) ? [] : [stream, ...stream.consumers]));
  const objection = groups.map((group) => whyNeeded(group, member, absent)).find(Boolean);
  const [first] = going;
  if (!first || objection !== undefined) return { objection, moves: [] };
  const due = going.filter((stream) => !moving.includes(stream)).slice(0, Math.max(0, MOVES_AT_ONCE - moving.length));
  return { objection: `${first.title} is being moved to another core`, moves: due.map(({ name }) => name) };
}
