import type { Wait } from '../control/conditions.ts';
import type { Effect } from '../control/effects.ts';
import type { Pod } from '../kube/objects.ts';
import type { ToAgent } from '../protocol/messages.ts';

/** What one pass of the leadership lane comes to, under any regime. */
export interface LeadershipPlan {
  messages: { pod: Pod; message: ToAgent }[];
  effects: Effect[];
  wait: Wait | undefined;
  /** This operator hears too few members, and another might hear enough. */
  isCutOff: boolean;
}

export function newerFormat(what: string, format: number): LeadershipPlan {
  const message = `The ${what} has format ${format}, from a newer Baton: upgrade the operator.`;
  return { messages: [], effects: [], wait: { reason: 'NewerFormat', message }, isCutOff: false };
}
