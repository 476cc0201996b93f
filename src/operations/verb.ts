import type { Phase } from '../api/cluster.ts';
import type { MemberProgress, Operation } from '../api/operation.ts';
import type { Edit, Work } from '../api/work.ts';
import type { Effect } from '../control/effects.ts';
import type { Failure } from './failure.ts';
import type { Target } from './target.ts';

export type Intent = Omit<Work, 'format' | 'targetUid' | 'ending'> & {
  /** What it puts at stake, to show before it is asked for. */
  risk?: string;
};

export interface Course {
  operation: Operation;
  work: Work;
  target: Target;
  newPassword: () => string;
}

export type MemberStanding = MemberProgress & { isTrouble?: boolean };

export interface Standing {
  members: MemberStanding[];
  /** Set once it has succeeded. */
  result?: string;
  /** Set once it has failed for some members, and is done with the others. */
  failure?: Failure;
  /** What it waits for, where no set says that. */
  activity?: string;
  effects?: Effect[];
  /** It is in a step that a cancel has to wait for. */
  isMidStep?: boolean;
  /** It cannot succeed, and its edit is to be taken back first. */
  rejection?: Failure;
}

/** The phases in which a target is meant to run, well or not. */
export const LIVE_PHASES: Phase[] = ['Running', 'Creating', 'Updating', 'Degraded', 'Failed'];

/** One verb. Each method is pure, and throws a `Failure` to end the Operation. */
export interface Verb<Fields> {
  startsFrom: Phase[];
  /** In any phase that is in neither list, it fails. */
  waitsIn: Phase[];
  /** Whether the target stays Updating until this verb has run. */
  isAwaitedBy?(target: Target): boolean;
  runsWhilePaused?: true;
  jumpsQueue?: true;
  /** Such a verb may be a repair, so it supersedes an Operation that is blocked. */
  editsSpec?: true;

  /** Finds what is wrong whatever the members do until its turn. */
  check(fields: Fields, target: Target): void;
  begin(fields: Fields, target: Target): Intent;
  follow(course: Course): Standing;
  /** Why its edit cannot safely be taken back now. */
  objectionToUndo?(course: Course, edit: Edit): string | undefined;
}
