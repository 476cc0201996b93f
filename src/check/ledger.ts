/** A refused write certainly did not happen. An unknown one may have: the connection broke, or no answer came. */
export type Outcome = 'acknowledged' | 'refused' | 'unknown';

export interface Entry {
  id: string;
  outcome: Outcome;
  /** Milliseconds on a clock that all writers share. */
  sentAt: number;
  endedAt: number;
  /** The member that acknowledged it, if the client can tell. */
  member?: string;
  /** Why it was not acknowledged. */
  error?: string;
}

export interface Audit {
  acknowledged: number;
  refused: number;
  unknown: number;
  /** Acknowledged, and not stored. */
  lost: string[];
  /** Refused, and stored all the same. */
  phantom: string[];
}

const withOutcome = (entries: Entry[], wanted: Outcome): Entry[] => entries.filter(({ outcome }) => outcome === wanted);

export function audit(entries: Entry[], stored: ReadonlySet<string>): Audit {
  const [acknowledged, refused] = [withOutcome(entries, 'acknowledged'), withOutcome(entries, 'refused')];
  return {
    acknowledged: acknowledged.length,
    refused: refused.length,
    unknown: withOutcome(entries, 'unknown').length,
    lost: acknowledged.map(({ id }) => id).filter((id) => !stored.has(id)),
    phantom: refused.map(({ id }) => id).filter((id) => stored.has(id)),
  };
}

export interface Gap {
  from: number;
  until: number;
}

/** The longest time between two acknowledgements, or after the last one. */
export function longestGap(entries: Entry[]): Gap {
  const times = [...withOutcome(entries, 'acknowledged'), ...entries.slice(-1)].map(({ endedAt }) => endedAt);
  return times
    .map((until, index) => ({ from: times[index - 1] ?? until, until }))
    .reduce((a, b) => (b.until - b.from > a.until - a.from ? b : a), { from: 0, until: 0 });
}

export function longestGapMs(entries: Entry[]): number {
  const { from, until } = longestGap(entries);
  return until - from;
}

/** The writes that a deposed leader acknowledged although they were sent after its successor's first. */
export function acknowledgedAfterSuccession(entries: Entry[], deposed: string): Entry[] {
  const acknowledged = withOutcome(entries, 'acknowledged');
  const successors = acknowledged.filter(({ member }) => member !== deposed);
  const succession = successors.reduce((first, { endedAt }) => Math.min(first, endedAt), Infinity);
  return acknowledged.filter(({ member, sentAt }) => member === deposed && sentAt > succession);
}
