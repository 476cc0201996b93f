import type { Observation } from '../protocol/messages.ts';
import type { LeaderProbe, Probe } from './driver.ts';

const HUNG_AFTER_MS = 2000;
/** Long enough for a change of leader, so that one takes no follower out of its Service. */
const READY_WITHOUT_LEADER_MS = 10_000;

/** Turns a series of probes into the facts that an observation reports. */
export class Health {
  #failingSince: number | undefined;
  #adriftSince: number | undefined;
  #writingAt: bigint | undefined;

  failingForMs(now: number): number {
    return now - (this.#failingSince ?? now);
  }

  /** How long a follower has been without its leader's log. */
  adriftForMs(now: number): number {
    return now - (this.#adriftSince ?? now);
  }

  reset(): void {
    this.#failingSince = undefined;
    this.#adriftSince = undefined;
  }

  /** A leader whose disk has hung answers every question, and commits nothing. */
  isStuck(probe: LeaderProbe): boolean {
    const wasWritingAt = this.#writingAt;
    this.#writingAt = probe.isWriting ? probe.position : undefined;
    return probe.isWriting && wasWritingAt === probe.position;
  }

  failed(askedAt: number, now: number): Partial<Observation> {
    this.#failingSince ??= askedAt;
    if (this.failingForMs(now) < HUNG_AFTER_MS) return {};
    return { engine: 'hung', ready: false, streaming: false, closeFollowers: [], sourceStage: undefined };
  }

  answered(probe: Probe | undefined, { state, data, engine, ready }: Observation, now: number): Partial<Observation> {
    this.#failingSince = undefined;
    const streaming = probe?.role === 'standby' && probe.streaming;
    this.#adriftSince = state === 'follower' && !streaming ? (this.#adriftSince ?? now) : undefined;
    if (!probe) {
      const stillCrashed = engine === 'crashed' && state !== 'sealed';
      return stillCrashed
        ? {}
        : { engine: 'stopped', problem: undefined, streaming, ready: ready && state === 'sealed' };
    }
    const { needsRestart } = probe;
    const up: Partial<Observation> = { engine: 'up', problem: undefined, streaming, needsRestart, ready: true };
    if (probe.role === 'leader') {
      up.followers = probe.followers.map(({ name }) => name);
      up.closeFollowers = probe.followers.filter(({ isClose }) => isClose).map(({ name }) => name);
    } else {
      const staysReady = ready && this.adriftForMs(now) < READY_WITHOUT_LEADER_MS;
      up.ready = data === 'intact' && (staysReady || probe.caughtUp);
      up.sourceStage = probe.sourceStage;
      up.sourceWait = probe.sourceWait;
    }
    return up;
  }
}
