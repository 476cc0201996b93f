/** How an Operation's status is put into words, wherever it is shown. */
import type { Operation } from '../api/operation.ts';
import { isBlocked } from '../api/operation.ts';
import type { ApiFlags } from './flags.ts';
import type { Hint } from './invocation.ts';
import { commandLine } from './invocation.ts';

/** Once it is given up, its count may be of the members that are back on the old spec. */
export const countOf = ({ status }: Operation): string | undefined =>
  ['Cancelling', 'Cancelled', 'Failed'].includes(status?.phase ?? '') ? undefined : status?.progress;

export function hintOn(operation: Operation, flags: ApiFlags): Hint | undefined {
  const { name } = operation.metadata;
  if (!isBlocked(operation) || operation.spec.cancel) return undefined;
  return {
    title: `${name} is blocked. Remove the cause, or give it up`,
    command: commandLine(['cancel', name], flags),
  };
}
