/** How an Operation's status is put into words, wherever it is shown. */
import type { Operation } from '../api/operation.ts';
import { hasEnded } from '../api/operation.ts';
import type { ApiFlags } from './flags.ts';
import { commandLine } from './invocation.ts';

export const isBlocked = (operation: Operation): boolean =>
  operation.status?.reason === 'Blocked' && !hasEnded(operation);

/** "Running" would hide that nothing moves. */
export const stateOf = (operation: Operation): string =>
  isBlocked(operation) ? 'Blocked' : (operation.status?.phase ?? 'Pending');

/** Once it is given up, its count may be of the members that are back on the old spec. */
export const countOf = ({ status }: Operation): string | undefined =>
  ['Cancelling', 'Cancelled', 'Failed'].includes(status?.phase ?? '') ? undefined : status?.progress;

export function hintOn(operation: Operation, flags: ApiFlags): string | undefined {
  const { name } = operation.metadata;
  if (!isBlocked(operation) || operation.spec.cancel) return undefined;
  return `${name} is blocked. Remove the cause, or give it up: ${commandLine(['cancel', name], flags)}`;
}
