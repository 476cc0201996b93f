import type { Clock } from '../../../src/base/clock.ts';
import type { Logger } from '../../../src/base/logger.ts';
import type { Random } from '../../../src/base/random.ts';
import type { Meter } from '../../../src/operator/metrics/meter.ts';
import { ApiModel } from '../api/model.ts';
import { seededRandom, VirtualClock } from '../virtual-clock.ts';
import { Network } from './network.ts';

/** What the product would swallow and retry, and is a bug all the same. */
const PROGRAMMING_ERROR = /Cannot (read|set|convert|assign|destructure)|is not (a function|iterable|defined)/;

/** What every model shares: time, chance, the network, the API server, and the account of the run. */
export class Stage {
  readonly clock = new VirtualClock();
  readonly network = new Network(this.clock);
  readonly api = new ApiModel(this.clock);
  readonly random: Random;
  /** How often the run reached each rare branch. */
  readonly marks: Record<string, number> = {};
  /** Kept only when asked for: a failure is replayed to get it. */
  readonly timeline: string[] | undefined;
  violation: string | undefined;
  /** Set where the operators' metrics are wanted. */
  meterFor: ((clock: Clock) => Meter) | undefined;

  constructor(seed: number, keepsTimeline = false) {
    this.random = seededRandom(seed);
    this.timeline = keepsTimeline ? [] : undefined;
  }

  between(low: number, high: number): number {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  note(who: string, what: string): void {
    this.timeline?.push(`${(this.clock.now() / 1000).toFixed(3).padStart(8)}  ${who.padEnd(16)} ${what}`);
  }

  mark(branch: string): void {
    this.marks[branch] = (this.marks[branch] ?? 0) + 1;
  }

  violate(promise: string, what: string): void {
    if (this.violation !== undefined) return;
    this.violation = `${promise}: ${what}`;
    this.note('VIOLATION', this.violation);
  }

  logger(who: string): Logger {
    const write = (fields, message) => {
      if (PROGRAMMING_ERROR.test(fields.error ?? '')) this.violate('No bug', `${who}: ${fields.error}`);
      if (message === 'refused an order') this.mark('agent refuses an order');
      if (message.startsWith('too few members answer')) this.mark('operator steps aside');
      if (this.timeline && message !== 'watch interrupted')
        this.note(who, [message, fields.error ?? fields.refusal].filter(Boolean).join(': '));
    };
    return { debug: () => {}, info: write, warn: write, error: write };
  }
}
