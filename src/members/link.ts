import type { Cancel, Clock } from '../base/clock.ts';
import type { Turn, Turns } from '../base/turns.ts';
import type { FromAgent, Observation, ToAgent } from '../protocol/messages.ts';
import { HEARTBEAT_MS, heartbeatMsOf } from '../protocol/messages.ts';
import type { OperatorCredentials } from './keyring/contents.ts';
import type { Contact, Hearing } from './snapshot.ts';

export interface AgentAddress {
  ip: string;
  /** The name that the agent's certificate must have. */
  host: string;
  credentials: OperatorCredentials;
}

export interface Connection {
  send(message: ToAgent): void;
  /** Afterwards no listener is called. */
  close(): void;
}

export interface ConnectionListeners {
  onMessage(message: FromAgent): void;
  /** `isRefused` when the other end itself answered, by closing or refusing the connection. */
  onClose(isRefused: boolean): void;
}

export type Dial = (address: AgentAddress, listeners: ConnectionListeners) => Connection;

export interface LinkOptions {
  podUid: string;
  address: AgentAddress;
  detectionMs: number;
  dial: Dial;
  turns: Turns;
  clock: Clock;
  onChange: () => void;
}

const REDIAL_MS = { first: 100, last: 1000 };
/** How much longer than the detection a silent connection is kept, in case it was only slow. */
const SILENT_CONNECTION_MS = 2000;

/** A stream from one pod's agent. Its observation expires when the heartbeats stop. */
export class Link {
  readonly options: LinkOptions;
  #connection: Connection | undefined;
  #contact: Contact = 'dialling';
  #observation: Observation | undefined;
  #lastSignAt = 0;
  #sentOrderId: string | undefined;
  #failures = 0;
  #cancelTimer: Cancel | undefined;
  #turn: Turn | undefined;

  constructor(options: LinkOptions) {
    this.options = options;
    this.#awaitTurn();
  }

  get hearing(): Hearing {
    const { clock, detectionMs } = this.options;
    if (this.#contact !== 'heard') return { contact: this.#contact };
    // After a pause of this process, the timer that would say so may not have fired yet.
    if (this.#remainingMs < 0) return { contact: 'silent' };
    if (clock.now() - this.#lastSignAt > detectionMs) return { contact: 'dialling' };
    return { contact: 'heard', observation: this.#observation };
  }

  /** Drops an order that is already on its way. */
  send(message: ToAgent): void {
    if (message.type === 'obey' || message.type === 'assign') {
      const { id } = message.type === 'obey' ? message.order : message.assignment;
      if (id === this.#sentOrderId) return;
      this.#sentOrderId = id;
    }
    this.#connection?.send(message);
  }

  hurry(): void {
    this.#turn?.hurry();
  }

  close(): void {
    this.#endTurn();
    this.#cancelTimer?.();
    this.#connection?.close();
    this.#connection = undefined;
  }

  /** However often its agent sends a heartbeat, one may be equally late before the member is reported lost. */
  get #remainingMs(): number {
    const { clock, detectionMs } = this.options;
    return this.#lastSignAt + heartbeatMsOf(this.#observation) + detectionMs - HEARTBEAT_MS - clock.now();
  }

  #awaitTurn(): void {
    this.#turn = this.options.turns.take(() => this.#connect(), this.#contact === 'silent' ? 'last' : 'usual');
  }

  #endTurn(): void {
    this.#turn?.end();
    this.#turn = undefined;
  }

  #connect(): void {
    const { address, dial, clock } = this.options;
    this.#observation = undefined;
    this.#sentOrderId = undefined;
    this.#lastSignAt = clock.now();
    this.#connection = dial(address, {
      onMessage: (message) => this.#receive(message),
      onClose: (isRefused) => this.#redial(isRefused ? 'absent' : 'silent'),
    });
    this.#watchForSilence();
  }

  #receive(message: FromAgent): void {
    const wasHeard = this.hearing.contact === 'heard';
    this.#endTurn();
    if (message.type === 'observation') {
      // The address may have passed to another pod of the same set.
      if (message.observation.podUid !== this.options.podUid) return this.#redial('absent');
      if (message.observation.orderId !== this.#observation?.orderId) this.#sentOrderId = undefined;
      this.#observation = message.observation;
    }
    this.#lastSignAt = this.options.clock.now();
    this.#contact = 'heard';
    this.#failures = 0;
    if (wasHeard && message.type === 'heartbeat') return;
    this.#watchForSilence();
    this.options.onChange();
  }

  #watchForSilence(): void {
    const { clock } = this.options;
    const remainingMs = this.#remainingMs;
    this.#cancelTimer?.();
    if (remainingMs > 0) {
      this.#cancelTimer = clock.after(Math.ceil(remainingMs), () => this.#watchForSilence());
      return;
    }
    this.#cancelTimer = clock.after(SILENT_CONNECTION_MS, () => this.#redial('silent'));
    this.#lose('silent');
  }

  #redial(contact: Contact): void {
    // Its turn is left to run out, or the links to a lost node would be dialled as fast as they can fail.
    if (contact === 'silent') this.#turn = undefined;
    this.close();
    const delayMs = Math.min(REDIAL_MS.last, REDIAL_MS.first * 1.3 ** this.#failures++);
    this.#cancelTimer = this.options.clock.after(delayMs, () => this.#awaitTurn());
    this.#lose(contact);
  }

  #lose(contact: Contact): void {
    if (this.#contact === contact) return;
    this.#contact = contact;
    this.options.onChange();
  }
}
