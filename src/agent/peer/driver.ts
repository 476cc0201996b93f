import type { Task } from '../../api/roster.ts';
import type { Listener } from '../../api/tiers.ts';
import type { Sample } from '../../base/exposition.ts';
import type { Assignment, Colleague, Leave, Peer, Rebalance } from '../../protocol/messages.ts';
import type { Load } from '../../protocol/replication.ts';
import type { EngineExited, TakesKeyring } from '../driver.ts';

export interface RoleReport {
  /** Unset in a set that declares no roles. */
  role: string | undefined;
  /** In decimal. Of two members that claim to lead, the higher term is right. */
  term: string | undefined;
  /** Where it takes clients, in a fixed order, if its configuration can change that. The Services follow. */
  listeners?: Listener[];
  /** Why it takes no new clients although it is well. A drain that this driver began need not be named. */
  refusal?: string;
  /** The parts of the data that it leads. A stateless member that leads any is replaced last. */
  leads?: string[];
  /** For the controller of the set's owner. The same object must be given until something in it changes. */
  report?: unknown;
  /** Why it could not take the lead from a pod that is being adopted. */
  sourceWait?: string;
}

export interface Configuration {
  /** The engine's own words, if it refused the parameters or documents and runs on the earlier ones. */
  rejection?: string;
  /** Whether they hold something that only a new start puts in force. Baton then replaces the pod in its turn. */
  needsRestart?: boolean;
}

/**
 * How the agent runs one engine that elects its own leader, or has none.
 *
 * Every method may be repeated, cut short by its signal, and called while another runs. Each fails with a message that
 * is fit for status: it names no secret, and reads the same each time for the same fault.
 */
export interface PeerDriver extends TakesKeyring {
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
  /** Fails unless its store works, for an engine whose probe does not tell. Asked for a while after its volume has grown. */
  confirmStore?(signal: AbortSignal): Promise<void>;
  /** The engine's own list of its members, or undefined if the driver has no way to get one. */
  listPeers(signal: AbortSignal): Promise<Peer[] | undefined>;
  /** Gives the action's output. It counts as done only when a later probe or list shows it. */
  perform(action: Task['action'], target: string, signal: AbortSignal): Promise<string>;

  /**
   * Puts the latest assignment's parameters and documents in force. It is called after a probe has succeeded: once after
   * each start, before the member counts as ready, and then whenever the assignment or the volume's size changes,
   * so it must be cheap when nothing is new. One call at a time. It fails if it cannot tell, and is then called again.
   */
  configure?(signal: AbortSignal): Promise<Configuration>;
  /** As of the latest probe. Undefined if that could not tell. */
  load?(): Load | undefined;
  /** Figures for the CLI that change too often for a report. */
  details?(): unknown;
  /** Metrics that only this driver has. */
  samples?(): Sample[];

  /**
   * Why this member may not go now, as a clause: "stream ORDERS would lose its quorum". It is asked about once a second
   * for as long as the member is to go, and may begin what ends the objection, such as moving data. A failure objects too.
   */
  objectionTo?(leave: Leave, signal: AbortSignal): Promise<string | undefined>;
  /**
   * Begins or continues the drain, and gives whether the engine is seen to hold no session and to accept none. It is
   * called about once a second, from the time that the Services have dropped this member, and the recipients may change.
   * An engine that ends its drain by exiting has not failed: that exit is not reported.
   */
  drain?(recipients: Colleague[], signal: AbortSignal): Promise<boolean>;
  /** Resolves once the engine takes clients again. */
  undrain?(signal: AbortSignal): Promise<void>;
  /** Evens the sessions out, and gives a sentence on how that ended. It stops the engine's job if the signal aborts. */
  rebalance?(job: Rebalance, signal: AbortSignal): Promise<string>;

  /** Afterwards no process of the engine is left. */
  stop(): Promise<void>;
}
