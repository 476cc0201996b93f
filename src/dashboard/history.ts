/** What each member has been since the dashboard started. Kubernetes keeps no history of a status. */
import type { MemberSet, MemberSetStatus } from '../api/member-set.ts';
import type { MemberStatus } from '../api/replication.ts';
import { faultOf } from '../control/conditions.ts';
import { leaderChangeBetween, recordedChange } from '../control/leader-change.ts';
import type { MemberState, Timeline } from './views.ts';

const KEPT_MS = 3_600_000;
/** For each member, and for each set's changes of leader. */
const MAX_ENTRIES = 200;

interface Story {
  lanes: Map<string, Timeline['lanes'][number]['spans']>;
  changes: Timeline['changes'];
}

function stateOf(set: MemberSet, { name, ready }: MemberStatus): MemberState {
  const { leader, departures, replacing } = set.status ?? {};
  if (name === leader) return 'leader';
  if (departures?.some(({ member, drainingSince }) => member === name && drainingSince)) return 'draining';
  if (ready) return 'serving';
  const isInItsTurn =
    replacing?.some(({ member }) => member === name) && faultOf(set, 'UpToDate')?.reason === 'Rolling';
  return faultOf(set, 'Degraded') && !isInItsTurn ? 'down' : 'restarting';
}

/** The record tells of the last change of leader, also if nobody was watching. */
function earlierChanges({ record }: MemberSetStatus = {}): Timeline['changes'] {
  const change = record && recordedChange(record);
  return change ? [{ ...change, at: Date.parse(record.change.at) }] : [];
}

export class History {
  /** By the set's UID. */
  readonly #stories = new Map<string | undefined, Story>();

  note(before: MemberSet | undefined, after: MemberSet | undefined, now: number): void {
    if (!after) return void this.#stories.delete(before?.metadata.uid);
    const { uid } = after.metadata;
    const story = this.#stories.get(uid) ?? { lanes: new Map(), changes: earlierChanges(after.status) };
    this.#stories.set(uid, story);
    const change = before && leaderChangeBetween(before.status, after.status);
    if (change) story.changes = [...story.changes, { ...change, at: now }].slice(-MAX_ENTRIES);

    const members = new Map(after.status?.members?.map((member) => [member.name, member]));
    for (const name of new Set([...story.lanes.keys(), ...members.keys()])) {
      const [member, spans = []] = [members.get(name), story.lanes.get(name)];
      const [state, last] = [member ? stateOf(after, member) : 'gone', spans.at(-1)];
      // A pod that is being replaced has no revision for a moment.
      const revision = state === 'leader' || state === 'serving' ? member?.revision : undefined;
      if (last?.state !== state || last.revision !== revision)
        story.lanes.set(name, [...spans, { from: now, state, revision }].slice(-MAX_ENTRIES));
      else if (state === 'gone' && now - last.from > KEPT_MS) story.lanes.delete(name);
    }
  }

  changesOf(sets: MemberSet[]): Timeline['changes'] {
    return sets.flatMap(({ metadata }) => this.#stories.get(metadata.uid)?.changes ?? []);
  }

  timelineOf(sets: MemberSet[]): Timeline {
    const stories = sets.flatMap(({ metadata }) => this.#stories.get(metadata.uid) ?? []);
    return {
      lanes: stories.flatMap(({ lanes }) => [...lanes].map(([member, spans]) => ({ member, spans }))),
      changes: this.changesOf(sets),
    };
  }
}
