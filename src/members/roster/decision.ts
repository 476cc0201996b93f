import type { Roster, Task } from '../../api/roster.ts';
import type { Wait } from '../../control/conditions.ts';
import type { Occurrence } from '../../kube/events.ts';
import type { MemberView, Snapshot } from '../snapshot.ts';

export type Rostered = Snapshot & { roster: Roster };

export type Wish = Pick<Task, 'action' | 'runner' | 'target' | 'detail'>;

/** What one step wants: a new roster, an action, or to wait. */
export interface Decision {
  roster?: Roster;
  events?: Occurrence[];
  wish?: Wish;
  wait?: Wait;
  /** Whom to ask whether they have caught up. */
  candidates?: MemberView[];
}

export const waiting = (reason: string, message: string): Decision => ({ wait: { reason, message } });

export function amended(roster: Roster, change: Partial<Roster>, ...events: Occurrence[]): Decision {
  return { roster: { ...roster, ...change, serial: roster.serial + 1 }, events };
}
