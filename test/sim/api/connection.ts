import type { Cancel, Clock } from '../../../src/base/clock.ts';
import type { ApiRequest, Call, Transport, WatchEvent, WatchRequest } from '../../../src/kube/transport.ts';
import type { Storage } from './storage.ts';

export interface RequestFault {
  /** Before the server acts. It acts even if the caller has given up by then. Infinity loses the request. */
  requestDelayMs?: number;
  /** After the server acts. Infinity loses the reply. */
  replyDelayMs?: number;
  /** The server does not act, and the caller gets this. */
  refuseWith?: Error;
  /** The server acts, and the caller gets this in place of the reply. */
  replyWith?: Error;
  /** The server does not act, and the caller is told this all the same. */
  answerWith?: unknown;
}

export interface Faults {
  request?: (request: ApiRequest) => RequestFault | undefined;
  /** Gives the error with which a new watch fails. */
  watch?: (request: WatchRequest) => Error | undefined;
  /** Asked for each event, and for the end of the stream. Order is kept, so Infinity silences the stream for good. */
  eventDelayMs?: (request: WatchRequest) => number;
  withoutBookmarks?: boolean;
}

interface Server {
  clock: Clock;
  storage: Storage;
  execute: (request: ApiRequest) => unknown;
}

/** One client's way to the model. Its faults may change at any time. */
export class Connection implements Transport {
  faults: Faults = {};
  readonly #server: Server;
  readonly #watches = new Set<(error?: Error) => void>();

  constructor(server: Server) {
    this.#server = server;
  }

  request(request: ApiRequest): Call<unknown> {
    const fault = this.faults.request?.(request) ?? {};
    const result = new Promise((resolve, reject) => {
      this.#after(fault.requestDelayMs, () => {
        try {
          if (fault.refuseWith) throw fault.refuseWith;
          const reply = fault.answerWith ?? this.#server.execute(request);
          this.#after(fault.replyDelayMs, () => (fault.replyWith ? reject(fault.replyWith) : resolve(reply)));
        } catch (error) {
          this.#after(fault.replyDelayMs, () => reject(error));
        }
      });
    });
    return { result, cancel: () => {} };
  }

  watch(request: WatchRequest, onEvent: (event: WatchEvent) => void): Call<void> {
    const { clock, storage } = this.#server;
    const stream = new Stream(clock, () => this.faults.eventDelayMs?.(request) ?? 0);
    let cancel: Cancel = () => {};
    const result = new Promise<void>((resolve, reject) => {
      const refusal = this.faults.watch?.(request);
      if (refusal) throw refusal;
      const unsubscribe = storage.watch(request, (event) => stream.send(() => onEvent(event)));
      const end = (error?: Error): void => {
        cancel();
        if (error) reject(error);
        else resolve();
      };
      const cancelTimeout = clock.after(request.timeoutSeconds * 1000, () => {
        unsubscribe();
        const bookmark = { type: 'BOOKMARK', resourceVersion: String(storage.version) } as const;
        if (!this.faults.withoutBookmarks) stream.send(() => onEvent(bookmark));
        stream.send(end);
      });
      this.#watches.add(end);
      cancel = () => {
        unsubscribe();
        cancelTimeout();
        stream.close();
        this.#watches.delete(end);
      };
    });
    return { result, cancel };
  }

  /** Ends every open watch now, cleanly or with the error. Events still on their way are lost. */
  dropWatches(error?: Error): void {
    for (const end of this.#watches) end(error);
  }

  #after(delayMs: number | undefined, run: () => void): void {
    if (!delayMs) run();
    else if (delayMs < Infinity) this.#server.clock.after(delayMs, run);
  }
}

/** Delivers in order and always from a timer, so that the reply to a write can overtake its event. */
class Stream {
  readonly #clock: Clock;
  readonly #delayMs: () => number;
  readonly #inTransit: { at: number; deliver: () => void }[] = [];
  #cancelTimer: Cancel | undefined;

  constructor(clock: Clock, delayMs: () => number) {
    this.#clock = clock;
    this.#delayMs = delayMs;
  }

  send(deliver: () => void): void {
    this.#inTransit.push({ at: this.#clock.now() + this.#delayMs(), deliver });
    if (this.#inTransit.length === 1) this.#scheduleFirst();
  }

  close(): void {
    this.#cancelTimer?.();
  }

  #scheduleFirst(): void {
    const first = this.#inTransit[0];
    if (!first || first.at === Infinity) return;
    this.#cancelTimer = this.#clock.after(first.at - this.#clock.now(), () => {
      this.#inTransit.shift();
      this.#scheduleFirst();
      first.deliver();
    });
  }
}
