import { sleep } from '../base/clock.ts';
import type { Clock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { Logger } from '../base/logger.ts';
import type { Client } from './client.ts';
import { events } from './kinds.ts';
import { keyOf } from './objects.ts';
import type { KubeEvent, KubeObject } from './objects.ts';
import { ApiError, isAlreadyExists, isTooManyRequests, retryAfterMsOf } from './transport.ts';

export interface EventRecorderOptions {
  client: Client;
  clock: Clock;
  log: Logger;
  component: string;
}

export interface Occurrence {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

const maxPending = 1000;
const maxAgeMs = 60_000;
const retryMs = 1000;
const maxMessageLength = 1024;
/** Leaves room for the suffix within the 253 characters of a name. */
const maxStemLength = 220;

/** Logs at once, and writes Events one at a time in the background. In an outage the oldest give way. */
export class EventRecorder {
  readonly #options: EventRecorderOptions;
  readonly #pending: { event: KubeEvent; expiresAt: number }[] = [];
  #isWriting = false;
  #sequence = 0;
  #dropped = 0;

  constructor(options: EventRecorderOptions) {
    this.#options = options;
  }

  record(about: KubeObject, occurrence: Occurrence): void {
    const { clock, log } = this.#options;
    const { type, reason, message } = occurrence;
    log[type === 'Warning' ? 'warn' : 'info']({ kind: about.kind, object: keyOf(about), reason }, message);

    this.#pending.push({ event: this.#eventOf(about, occurrence), expiresAt: clock.now() + maxAgeMs });
    if (this.#pending.length > maxPending) {
      this.#pending.shift();
      this.#dropped++;
    }
    if (!this.#isWriting) void this.#writePending();
  }

  #eventOf(about: KubeObject, { type, reason, message }: Occurrence): KubeEvent {
    const { clock, component } = this.#options;
    const { name, namespace, uid } = about.metadata;
    const date = clock.date();
    const timestamp = date.toISOString().replace(/\.\d+Z$/, 'Z');
    const stem = name.slice(0, maxStemLength).replace(/[.-]+$/, '');
    return {
      apiVersion: events.apiVersion,
      kind: events.kind,
      // Named here and not by the server, so that a retry after a lost reply makes no second Event.
      metadata: {
        name: `${stem}.${date.getTime().toString(16)}${(this.#sequence++).toString(16).padStart(4, '0')}`,
        namespace: namespace ?? 'default',
      },
      involvedObject: { apiVersion: about.apiVersion, kind: about.kind, name, namespace, uid },
      type,
      reason,
      message: message.slice(0, maxMessageLength),
      count: 1,
      firstTimestamp: timestamp,
      lastTimestamp: timestamp,
      source: { component },
      reportingComponent: component,
    };
  }

  async #writePending(): Promise<void> {
    this.#isWriting = true;
    for (let next = this.#pending.shift(); next; next = this.#pending.shift()) {
      await this.#write(next.event, next.expiresAt);
    }
    this.#isWriting = false;
    if (this.#dropped > 0) this.#options.log.warn({ dropped: this.#dropped }, 'Events were dropped');
    this.#dropped = 0;
  }

  async #write(event: KubeEvent, expiresAt: number): Promise<void> {
    const { client, clock, log } = this.#options;
    while (clock.now() < expiresAt) {
      try {
        await client.create(events, event);
        return;
      } catch (error) {
        if (isAlreadyExists(error)) return;
        if (error instanceof ApiError && error.code < 500 && !isTooManyRequests(error)) {
          log.warn({ event: keyOf(event), error: messageOf(error) }, 'an Event was refused');
          return;
        }
        await sleep(clock, retryAfterMsOf(error) ?? retryMs);
      }
    }
    this.#dropped++;
  }
}
