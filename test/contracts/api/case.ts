import { ApiError } from '../../../src/kube/transport.ts';
import type { creator } from './objects.ts';
import type { ApiSubject } from './subject.ts';

/** Tests by their titles. */
export type Cases = Record<string, (given: ApiSubject & { create: ReturnType<typeof creator> }) => Promise<void>>;

/** How the server answered: 'accepted', or a refusal such as '409 Conflict'. */
export function answerTo(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => 'accepted',
    (error: unknown) => (error instanceof ApiError ? `${error.code} ${error.reason}` : Promise.reject(error)),
  );
}
