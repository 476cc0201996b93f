import type { Cancel, Clock } from '../base/clock.ts';
import type { FromAgent, Observation } from '../protocol/messages.ts';
import { heartbeatMsOf, PROTOCOL_VERSION } from '../protocol/messages.ts';

/** Waking up costs the operator more than reading does, so the heartbeats of a fleet come in bunches. */
const GRID_MS = 250;
/** A change of leader passes through many short steps. Only one that lasts is worth the operator's time. */
const ACTIVITY_MS = 250;

/** A timer can fire a moment early, which must not put its next beat into the bunch before. */
const offGrid = (date: Date): number => date.getTime() - Math.round(date.getTime() / GRID_MS) * GRID_MS;

function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

const differsOnlyInActivity = (before: Observation, now: Observation): boolean =>
  (Object.keys(now) as (keyof Observation)[]).every(
    (field) => field === 'activity' || isSame(before[field], now[field]),
  );

/** The member's current observation, sent whole to every subscriber whenever any of it changes. */
export class ObservationFeed {
  readonly #clock: Clock;
  readonly #listeners = new Set<() => void>();
  #current: Observation;

  private constructor(clock: Clock, initial: Observation) {
    this.#clock = clock;
    this.#current = initial;
  }

  /** The feed of a member that has only read its volume. */
  static of(
    clock: Clock,
    known: Pick<Observation, 'podUid' | 'volumeId' | 'data' | 'record' | 'roster' | 'refounded'>,
  ): ObservationFeed {
    return new ObservationFeed(clock, {
      ...known,
      engine: 'stopped',
      state: 'changing',
      fenced: false,
      ready: false,
      streaming: false,
      followers: [],
      closeFollowers: [],
      prepared: false,
      leaving: false,
      needsRestart: false,
      activity: 'waiting for its first order',
    });
  }

  get current(): Observation {
    return this.#current;
  }

  update(change: Partial<Observation>): void {
    const fields = Object.keys(change) as (keyof Observation)[];
    if (fields.every((field) => isSame(change[field], this.#current[field]))) return;
    this.#current = { ...this.#current, ...change };
    for (const listener of this.#listeners) listener();
  }

  onChange(listener: () => void): Cancel {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  subscribe(send: (message: FromAgent) => void): Cancel {
    let cancelBeat: Cancel | undefined;
    const say = (message: FromAgent): void => {
      const delayMs = heartbeatMsOf(this.#current) - offGrid(this.#clock.date());
      cancelBeat?.();
      cancelBeat = this.#clock.after(delayMs, () => say({ type: 'heartbeat' }));
      send(message);
    };
    let sent: Observation | undefined;
    let cancelLate: Cancel | undefined;
    const publish = (): void => {
      cancelLate?.();
      cancelLate = undefined;
      sent = this.#current;
      say({ type: 'observation', protocol: PROTOCOL_VERSION, observation: sent });
    };
    const publishNews = (): void => {
      if (sent && differsOnlyInActivity(sent, this.#current)) cancelLate ??= this.#clock.after(ACTIVITY_MS, publish);
      else publish();
    };
    const unsubscribe = this.onChange(publishNews);
    publish();
    return () => {
      cancelBeat?.();
      cancelLate?.();
      unsubscribe();
    };
  }
}
