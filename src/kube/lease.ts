import type { Cancel, Clock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import type { Logger } from '../base/logger.ts';
import type { Random } from '../base/random.ts';
import { DeadlineError } from './client.ts';
import type { Client } from './client.ts';
import { leases } from './kinds.ts';
import type { Lease } from './objects.ts';
import type { Outages } from './outages.ts';
import { isAlreadyExists, isConflict, retryAfterMsOf } from './transport.ts';

export interface LeaseElectorOptions {
  /** Its timeout does not apply: the elector sets its own. */
  client: Client;
  clock: Clock;
  random: Random;
  log: Logger;
  namespace: string;
  name: string;
  identity: string;
  durationMs: number;
  onChange: (isHolder: boolean) => void;
  /** Told how each call ends, since holder and standby alike call all the time. */
  outages: Outages;
}

const renewalsPerDuration = 4;
const pollsPerDuration = 10;
/** A term must outlast the write that began it and the one that renews it. */
const roundTripsPerTerm = 3;
const maxTimeoutInDurations = 5;

/**
 * Elects one process to do the work. It is no fence: a frozen holder learns late that its term is over.
 *
 * - A holder counts its term from before it sent the write, and a standby from after it saw that write, each on its own
 *   monotonic clock. So terms do not overlap, whatever the wall clocks say.
 * - Calls get a short deadline, so that one stall does not use up a term. When the server is slow the deadline grows,
 *   and so does the term written into the Lease, or every term would be over before it was granted.
 */
export class LeaseElector {
  readonly #options: LeaseElectorOptions;
  /** The Lease as last read or written, and when that version was first seen. */
  #seen: { lease: Lease; since: number } | undefined;
  /** Whether the last call was a successful claim, so that the next needs no read. */
  #canRenew = false;
  #isHolder = false;
  #termEndsAt = -Infinity;
  #asideUntil = -Infinity;
  #roundTripMs = 0;
  #timeoutMs: number;
  #cancelExpiry: Cancel | undefined;
  #wake: (() => void) | undefined;

  constructor(options: LeaseElectorOptions) {
    this.#options = options;
    this.#timeoutMs = options.durationMs / 3;
  }

  /** Contends until the signal aborts, and then releases the Lease. No error ends it. */
  async run(signal: AbortSignal): Promise<void> {
    const stop = (): void => this.#standBy(Infinity);
    signal.addEventListener('abort', stop);
    while (!signal.aborted) {
      const delayMs = await this.#step().catch((error: unknown) => this.#recover(error));
      if (!signal.aborted) await this.#pause(delayMs);
    }
    signal.removeEventListener('abort', stop);
    if (this.#asideUntil === Infinity) await this.#step().catch((error: unknown) => this.#recover(error));
    this.#asideUntil = -Infinity;
  }

  /** Lets a standby have the Lease, and takes it back after about one term if none does. Only a holder can. */
  stepAside(): void {
    if (this.#isHolder) this.#standBy(this.#options.clock.now() + this.#termMs());
  }

  #standBy(until: number): void {
    this.#asideUntil = until;
    this.#setHolder(false);
    this.#wake?.();
  }

  /** Returns how long to wait before the next step. */
  async #step(): Promise<number> {
    const { clock, identity, namespace, name } = this.#options;
    if (!this.#canRenew) await this.#call((client) => client.get(leases, { namespace, name }));
    this.#canRenew = false;

    const isOurs = this.#seen?.lease.spec?.holderIdentity === identity;
    if (!isOurs) this.#setHolder(false);
    if (clock.now() < this.#asideUntil) {
      if (isOurs) await this.#release();
      return this.#pollMs();
    }
    const remainingMs = isOurs ? 0 : this.#remainingMs();
    return remainingMs > 0 ? Math.min(remainingMs, this.#pollMs()) : this.#claim(isOurs);
  }

  #remainingMs(): number {
    if (!this.#seen?.lease.spec?.holderIdentity) return 0;
    const termMs = (this.#seen.lease.spec.leaseDurationSeconds ?? 0) * 1000;
    return this.#seen.since + termMs - this.#options.clock.now();
  }

  async #claim(isOurs: boolean): Promise<number> {
    const { clock, identity, namespace, name, durationMs, log } = this.#options;
    const current = this.#seen?.lease;
    // Never less than is left: if the reply is lost, this process keeps its old term while standbys count the new one.
    const termMs = Math.max(this.#termMs(), this.#termEndsAt - clock.now());
    const renewTime = microTime(clock.date());
    const leaseTransitions = current ? (current.spec?.leaseTransitions ?? 0) + 1 : 0;
    const lease: Lease = {
      apiVersion: leases.apiVersion,
      kind: leases.kind,
      metadata: current?.metadata ?? { namespace, name },
      spec: {
        ...(isOurs ? current?.spec : { holderIdentity: identity, acquireTime: renewTime, leaseTransitions }),
        leaseDurationSeconds: Math.ceil(termMs / 1000),
        renewTime,
      },
    };
    const sentAt = clock.now();
    await this.#call((client) => (current ? client.replace(leases, lease) : client.create(leases, lease)));
    this.#canRenew = true;

    const endsAt = sentAt + termMs;
    if (clock.now() < this.#asideUntil || clock.now() >= endsAt) return 0;
    this.#termEndsAt = endsAt;
    this.#cancelExpiry?.();
    this.#cancelExpiry = clock.after(endsAt - clock.now(), () => {
      // A late timer blames this process's event loop rather than the API server.
      log.warn({ lease: name, timerLagMs: Math.round(clock.now() - endsAt) }, 'the Lease was not renewed in time');
      this.#setHolder(false);
    });
    this.#setHolder(true);
    return sentAt + durationMs / renewalsPerDuration - clock.now();
  }

  async #release(): Promise<void> {
    const lease = this.#seen?.lease;
    if (!lease) return;
    await this.#call((client) => client.replace(leases, { ...lease, spec: { ...lease.spec, holderIdentity: '' } }));
    this.#asideUntil = Math.max(this.#asideUntil, this.#options.clock.now() + this.#termMs());
  }

  async #call(send: (client: Client) => Promise<Lease | undefined>): Promise<void> {
    const { client, clock, durationMs } = this.#options;
    const sentAt = clock.now();
    const lease = await send(client.withTimeout(this.#timeoutMs));
    this.#options.outages.noteAnswer();
    this.#roundTripMs = clock.now() - sentAt;
    this.#limitCallsTo(Math.max(durationMs / 3, 2 * this.#roundTripMs));
    if (lease?.metadata.resourceVersion !== this.#seen?.lease.metadata.resourceVersion) {
      this.#seen = lease && { lease, since: clock.now() };
    }
  }

  #recover(error: unknown): number {
    const { log, name, outages } = this.#options;
    outages.noteFailure(error);
    if (isConflict(error) || isAlreadyExists(error)) return this.#isHolder ? 0 : this.#pollMs();
    log.warn({ lease: name, error: messageOf(error) }, 'a call for the Lease failed');
    if (!(error instanceof DeadlineError)) return retryAfterMsOf(error) ?? this.#pollMs();
    this.#limitCallsTo(2 * this.#timeoutMs);
    return 0;
  }

  #limitCallsTo(timeoutMs: number): void {
    this.#timeoutMs = Math.min(timeoutMs, maxTimeoutInDurations * this.#options.durationMs);
  }

  #setHolder(isHolder: boolean): void {
    if (isHolder === this.#isHolder) return;
    const { log, name, identity, onChange } = this.#options;
    this.#isHolder = isHolder;
    if (!isHolder) this.#cancelExpiry?.();
    log.info({ lease: name, identity }, isHolder ? 'holding the Lease' : 'standing by');
    onChange(isHolder);
  }

  #termMs(): number {
    return Math.max(this.#options.durationMs, roundTripsPerTerm * this.#roundTripMs);
  }

  #pollMs(): number {
    return (this.#options.durationMs / pollsPerDuration) * (0.75 + this.#options.random() / 4);
  }

  #pause(delayMs: number): Promise<void> {
    return new Promise((resolve) => {
      const cancel = this.#options.clock.after(Math.max(0, delayMs), resolve);
      this.#wake = () => {
        cancel();
        resolve();
      };
    });
  }
}

/** The API refuses a MicroTime that does not have exactly six fractional digits. */
function microTime(date: Date): string {
  return date.toISOString().replace('Z', '000Z');
}
