/** Each stream and each consumer is a Raft group of its own. This pieces them together from what every server reports. */
import { memberOf } from './names.ts';
import type { Report, Stream, View } from './reports.ts';
import { isBehind, isCurrent } from './reports.ts';

export interface Group {
  /** As a message names it: "stream ORDERS". */
  title: string;
  /** How many replicas it should have. */
  size: number;
  /** The members with a replica, and those of them that are current. Both are empty while it has no leader. */
  members: string[];
  current: string[];
}

export interface StreamGroup extends Group {
  name: string;
  consumers: Group[];
}

type Copies = Map<string, Stream>;

function standing(copies: Copies, viewIn: (copy: Stream) => View | undefined): Pick<Group, 'members' | 'current'> {
  // Until a server that has just started joins a group, it reports that it leads the group alone.
  const isShared = [...copies.values()].some((copy) => viewIn(copy)?.replicas.length);
  const leads = (server: string, view?: View): boolean =>
    view?.leader === server && (!isShared || view.replicas.length > 0);
  const [leader, led] = [...copies].find(([server, copy]) => leads(server, viewIn(copy))) ?? [];
  if (leader === undefined || !led) return { members: [], current: [] };
  // A replica that is copying the stream's messages is already current in Raft's log.
  const holdsMessages = (server: string): boolean => {
    const copy = copies.get(server);
    return copy !== undefined && !isBehind(copy, led);
  };
  const replicas = viewIn(led)?.replicas ?? [];
  const current = replicas.filter((replica) => isCurrent(replica) && holdsMessages(replica.name));
  return {
    members: [leader, ...replicas.map(({ name }) => name)].map(memberOf),
    current: [leader, ...current.map(({ name }) => name)].map(memberOf),
  };
}

function groupOf(own: Stream, copies: Copies): StreamGroup {
  const title = `stream ${own.name}`;
  const consumers = own.consumer_detail.map(({ name }): Group => {
    const found = standing(copies, (copy) => copy.consumer_detail.find((other) => other.name === name)?.cluster);
    return { title: `consumer ${name} of ${title}`, size: found.members.length, ...found };
  });
  return {
    name: own.name,
    title,
    size: own.config.num_replicas,
    ...standing(copies, (copy) => copy.cluster),
    consumers: consumers.toSorted(byTitle),
  };
}

const byTitle = (a: Group, b: Group): number => (a.title < b.title ? -1 : 1);

/** The streams that this server has a replica of, by name. */
export function streamsOn(server: string, reports: Report[]): StreamGroup[] {
  const own = reports.find((one) => one.server === server);
  if (!own) throw new Error(`${memberOf(server)} does not say which streams it holds`);
  const copiesOf = new Map<string, Copies>(own.streams.map(({ name }) => [name, new Map()]));
  for (const one of reports) for (const copy of one.streams) copiesOf.get(copy.name)?.set(one.server, copy);
  return own.streams.map((copy) => groupOf(copy, copiesOf.get(copy.name) ?? new Map())).toSorted(byTitle);
}

/** Names a stream that some server is still copying. A move drops the old replica without waiting for that. */
export function copyUnderWay(reports: Report[], onlyTo?: string): string | undefined {
  const longest = new Map<string, Stream>();
  const copies = reports.flatMap(({ server, streams }) => streams.map((copy) => ({ server, ...copy })));
  for (const copy of copies)
    if (copy.state.last_seq > (longest.get(copy.name)?.state.last_seq ?? 0)) longest.set(copy.name, copy);
  const behind = copies.filter(
    (copy) => copy.server === (onlyTo ?? copy.server) && isBehind(copy, longest.get(copy.name) ?? copy),
  );
  return behind.map(({ name, server }) => `stream ${name} is still being copied to ${memberOf(server)}`).toSorted()[0];
}
