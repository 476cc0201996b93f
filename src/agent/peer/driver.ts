import type { Task } from '../../api/roster.ts';
import type { Assignment, Peer } from '../../protocol/messages.ts';
import type { EngineExited } from '../driver.ts';

export interface RoleReport {
  /** Unset in a set that declares no roles. */
  role: string | undefined;
  /** In decimal. Of two members that claim to lead, the higher term is right. */
  term: string | undefined;
}

/**
 * How the agent runs one engine that elects its own leader, or has none.
 *
 * Every method may be repeated, cut short by its signal, and called while another runs. Each fails with a message that
 * is fit for status: it names no secret, and reads the same each time for the same fault.
 */
export interface PeerDriver {
  /** The pause between two probes. */
  readonly probeEveryMs: number;
  /** Whether data that Baton did not make is this member's to use. If not, it is left alone. */
  readonly adoptsData: boolean;

  onExit(listener: (exit: EngineExited) => void): void;
  hasData(): Promise<boolean>;
  /** Comes before anything below, and again whenever the assignment changes. */
  assign(assignment: Assignment): void;
  /** Called only while the roster seats this volume. Resolves once the process runs, and says what it waits for. */
  start(signal: AbortSignal, onWait: (activity: string) => void): Promise<void>;
  /**
   * Makes the data of a stopped engine that of a group whose only voter is this member, and which refuses its former
   * members. Meanwhile it talks to no client and no member. It leaves the engine stopped.
   */
  refound?(signal: AbortSignal, onWait: (activity: string) => void): Promise<void>;

  /** Fails unless the member is serving in a role. */
  probe(signal: AbortSignal): Promise<RoleReport>;
  /** How many entries the latest probe found committed here, in decimal. A probe that failed may have learnt it too. */
  position?(): string | undefined;
  /** Whether the running engine has this password for the application. */
  asksFor?(password: string, signal: AbortSignal): Promise<boolean>;
  /** Fails unless the member holds what its group had committed a moment ago. */
  confirmCaughtUp(signal: AbortSignal): Promise<void>;
  /** The engine's own list of its members, or undefined if the driver has no way to get one. */
  listPeers(signal: AbortSignal): Promise<Peer[] | undefined>;
  /** Gives the action's output. It counts as done only when a later probe or list shows it. */
  perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string>;

  /** Afterwards no process of the engine is left. */
  stop(): Promise<void>;
}
