import type { Wait } from '../control/conditions.ts';
import type { Timers } from '../control/timers.ts';
import type { Observation } from '../protocol/messages.ts';
import type { MemberView, Snapshot } from './snapshot.ts';

/** The voters, and how many of them must stay. */
export interface Budget {
  names: string[];
  minAvailable: number;
}

/** The rest of a sentence that begins with a member's name, and whether it is more than a step on the way up. */
export type Finding = [text: string, isTrouble: boolean];

/** Who could lead if a failover were asked for now, and what it would put at stake. */
export type FailoverOutlook = { refusal: string } | { candidates: string[]; risk: string | undefined };

/**
 * The questions whose answer depends on who elects the leader. `leadership/` answers them from the record, where Baton
 * does, and `roster/` from the roster, where the engine does or nobody leads. `pool/` answers for a stateless set.
 */
export interface Regime {
  /** The member that is seen to lead now. */
  leader(snapshot: Snapshot): MemberView | undefined;
  /** The member that was last chosen or seen to lead. */
  lastLeader(snapshot: Snapshot): string | undefined;
  /** The members that the leader could hand over to now, the fittest first. */
  successors(snapshot: Snapshot): MemberView[];
  failoverOutlook(snapshot: Snapshot, candidate: string | undefined): FailoverOutlook;
  /** The role that the member is seen in now. */
  roleOf(snapshot: Snapshot, member: MemberView): string | undefined;
  /** The engine says that it is back and caught up, and Kubernetes counts it as available too. */
  isHealthy(snapshot: Snapshot, member: MemberView): boolean;
  /** Whether a member that is not ready may be of use all the same. */
  mayBeServing(snapshot: Snapshot, member: MemberView): boolean;
  /** Whether the record or roster knows of it. Until it no longer does, the member has to run. */
  knows(snapshot: Snapshot, member: MemberView): boolean;
  hasJoined(snapshot: Snapshot, member: MemberView): boolean;
  /** Whether it can join only from an empty volume, and its own is not. */
  needsNewVolume(snapshot: Snapshot, member: MemberView): boolean;
  /** Whether the others could take it back in if its volume were lost now. */
  canReadmit(snapshot: Snapshot, member: MemberView): boolean;
  /** The member that is to be cleared for its removal now. */
  nextToLeave(snapshot: Snapshot, timers: Timers): MemberView | undefined;

  budget(snapshot: Snapshot): Budget;
  /** The last word before healthy members are taken down, while `rest` stay. */
  allowsRestart(snapshot: Snapshot, rest: string[], isOutageAskedFor: boolean): boolean;
  /** Whether every pod may now go at once. */
  isReadyToHalt(snapshot: Snapshot): boolean;

  diagnose(snapshot: Snapshot, member: MemberView, observation: Observation): Finding;
  /** Why it does not serve, given what its own plan waits for. */
  unavailability(snapshot: Snapshot, wait: Wait | undefined): Wait | undefined;
  /** Why it is not ready although every member is healthy. */
  unsettledness(snapshot: Snapshot): Wait | undefined;
  isChangingLeader(snapshot: Snapshot): boolean;
  /** Whether members that look down are only following a planned change of leader. */
  isPlannedChange(snapshot: Snapshot, timers: Timers): boolean;
}
