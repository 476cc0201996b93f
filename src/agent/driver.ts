import type { TlsMode } from '../api/tls.ts';
import type { Logger } from '../base/logger.ts';
import type { OrderedContents } from '../protocol/messages.ts';
import type { Source, SourceStanding } from '../protocol/source.ts';

/** The leader of one epoch, as one follower's volume may reach it. */
export interface Upstream {
  host: string;
  /** Tried first, so that a change of leader waits for no DNS. */
  address: string | undefined;
  epoch: number;
  volumeId: string;
  /** The position that it began to lead from. */
  start: bigint;
  /** Set in epoch 0, when it is no member. */
  source?: Source;
}

export interface Term {
  epoch: number;
  /** The volumes that may follow. No other can receive or acknowledge a write. */
  followerVolumes: string[];
  password: string | undefined;
}

/** A write is acknowledged only once `count` of these followers hold it. */
export interface Acknowledgers {
  names: string[];
  count: number;
  /** Under a lease, how many followers renew it. An engine that can count them needs no agent to end the lease. */
  inTouch?: number;
}

export interface Settings {
  parameters: Record<string, string>;
  detectionSeconds: number;
  /** The application's. An order that is resumed after a restart has none. */
  password?: string | undefined;
  /** Whether to keep its log until that is archived. */
  archives?: boolean | undefined;
}

/** The log that a member keeps only because it has not seen it in the bucket. */
export interface Backlog {
  bytes: number;
  ageMs: number;
  /** Gives the oldest up. */
  discardAllBut(keptBytes: number): Promise<void>;
}

export interface FollowerProgress {
  name: string;
  /** How much of the log it holds durably. */
  position: bigint;
  isClose: boolean;
  /** Differs after every reply from it. */
  lastReply: string;
}

export interface LeaderProbe {
  role: 'leader';
  position: bigint;
  /** It is waiting for the disk to take its log. */
  isWriting: boolean;
  followers: FollowerProgress[];
  /** The acknowledgers that were last required are the ones that the engine waits for. */
  ruleInForce: boolean;
}

export interface StandbyProbe extends SourceStanding {
  role: 'standby';
  streaming: boolean;
  caughtUp: boolean;
  /** How much of the log it holds. */
  position?: bigint;
  /** How far its source's log reaches, if it follows one. */
  sourcePosition?: bigint;
}

export type Probe = (LeaderProbe | StandbyProbe) & { needsRestart: boolean };

/** The engine ended without being asked to. */
export class EngineExited extends Error {
  override readonly name = 'EngineExited';
}

export interface TakesKeyring {
  /**
   * Called at any time after the keyring's files have changed. Gives false if the running engine can take them only by
   * a restart. An engine that uses none of them needs no such method.
   */
  takeKeyring?(signal: AbortSignal): Promise<boolean>;
}

/**
 * How the agent runs one engine whose leader Baton elects.
 *
 * Every method may be repeated, or cut short by its signal or by a crash. The agent runs one at a time,
 * except for `requireAcknowledgers`, `prepareHandover` and `provide`.
 * An engine only ever starts non-writable, or through `lead`.
 */
export interface Driver extends TakesKeyring {
  onExit(listener: (exit: EngineExited) => void): void;
  hasData(): Promise<boolean>;
  /** Replaces whatever is on the volume with a new, empty dataset. */
  initialize(signal: AbortSignal): Promise<void>;
  /** Comes in place of that, once a recovery has filled the data directory. */
  takeRecovered?(signal: AbortSignal): Promise<void>;
  /** Makes data that Baton did not make its own. It comes before anything else, and writes nothing to the dataset. */
  takeAdopted?(signal: AbortSignal): Promise<void>;
  /** Gives the engine's objection, if it has one, and then keeps the previous settings. */
  configure(settings: Settings, signal: AbortSignal): Promise<string | undefined>;

  /**
   * Comes before `fence` in a planned change. For an engine that loses writes if it is fenced by force: a leader passes
   * them on, and gets up to 40 s for that if it is busy.
   */
  stepDown?(signal: AbortSignal): Promise<void>;
  /** Afterwards no write is accepted or acknowledged, in open sessions too. */
  fence(signal: AbortSignal): Promise<void>;
  /** The end of the durable log of a fenced member, once it is known. */
  position(signal: AbortSignal): Promise<bigint>;
  /**
   * For an engine that acknowledges and replicates what is not yet on its disk: whether it has crashed since it last began
   * to lead an epoch or was fed. Its position is then only a floor.
   */
  mayHaveLostWrites?(signal: AbortSignal): Promise<boolean>;

  /** Takes effect without waiting for the engine or the disk, and before the first write of `lead`. */
  requireAcknowledgers(acknowledgers: Acknowledgers): void;
  lead(term: Term, signal: AbortSignal): Promise<void>;
  /** Does ahead of time whatever would make a change of leader slow. */
  prepareHandover(signal: AbortSignal): Promise<void>;

  /** Drops what a fenced member learnt of epochs that it never reached. */
  forgetBeyond(position: bigint, signal: AbortSignal): Promise<void>;
  follow(upstream: Upstream, signal: AbortSignal): Promise<void>;
  /** Fails unless the upstream is serving as that epoch's leader. */
  confirmLeader(upstream: Upstream, signal: AbortSignal): Promise<void>;
  /** False when the leader has discarded log that this member needs. May fail with what else keeps it from the leader. */
  canCatchUp(upstream: Upstream, signal: AbortSignal): Promise<boolean>;
  /** Fails unless everything from the fork point on was undone. */
  rewind(upstream: Upstream, forkPoint: bigint, signal: AbortSignal): Promise<void>;
  /** Fails unless the source led that epoch throughout. */
  copy(upstream: Upstream, signal: AbortSignal): Promise<void>;

  /** Undefined while the engine is stopped or still starting. Fails if it should answer and does not. */
  probe(signal: AbortSignal): Promise<Probe | undefined>;
  /** Whether the running engine has this password for the application. */
  asksFor?(password: string, signal: AbortSignal): Promise<boolean>;
  /** On a leader: makes these databases and roles, and drops nothing. Gives what it could not do, if anything. */
  provide?(contents: OrderedContents, signal: AbortSignal): Promise<string | undefined>;
  /** For an engine whose log is archived. It may be called at any time. Undefined if nothing waits. */
  backlog?(): Promise<Backlog | undefined>;
  /** For an engine whose positions hold more than a count of bytes: that count. */
  bytesAt?(position: bigint): bigint;
  /** Afterwards no process of the engine is left. */
  stop(): Promise<void>;
}

/** What a driver is told about its pod. */
export interface DriverContext {
  member: string;
  /** A member's host is its name, a dot and this. */
  domain: string;
  /** The same for the set that this one depends on. It also resolves to every member of that set, ready or not. */
  parentDomain?: string;
  /** The pod's IP address. */
  address?: string;
  command: string[];
  /** 0 if the engine has none. */
  port: number;
  tlsMode: TlsMode;
  dataDirectory: string;
  /** Whether the volume is one that Baton took over. */
  isAdopted?: boolean;
  runDirectory: string;
  keyringDirectory: string;
  /** Holds `password`, and perhaps `username`, if the set has credentials. It follows the Secret a minute late. */
  credentialsDirectory: string;
  startupParameters: Record<string, string>;
  log: Logger;
}
