import { DEFAULT_TIMEOUT_SECONDS, hasEnded, operations } from '../../api/operation.ts';
import type { Operation, OperationPhase } from '../../api/operation.ts';
import { openApi } from '../api.ts';
import type { Api } from '../api.ts';
import { CliError } from '../errors.ts';
import { findOperation } from '../find-operations.ts';
import type { OutputFlags, WaitFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { printObject, referenceTo } from '../output/objects.ts';
import { print, warn } from '../output/streams.ts';
import { progressOfOperation } from '../progress/progress.ts';
import { GRACE_SECONDS, track } from '../progress/track.ts';

/** Shows its progress, and fails unless it ends in the wanted phase. */
export async function followOperation(
  api: Api,
  operation: Operation,
  flags: OutputFlags,
  wanted: OperationPhase = 'Succeeded',
): Promise<void> {
  const { name } = operation.metadata;
  const { object, end } = await track(api, {
    kind: operations,
    object: operation,
    progressOf: (seen) => progressOfOperation(seen, flags),
    // It may use its timeout once in the queue, and once more to run.
    patienceMs: (2 * (operation.spec.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) + GRACE_SECONDS) * 1000,
    isAside: flags.output !== undefined,
  });
  if (end === 'interrupted') {
    warn('Detached. The Operation goes on.');
    warn(`  To follow it: ${commandLine(['follow', name], flags)}`);
    if (!object.spec.cancel) warn(`  To cancel it: ${commandLine(['cancel', name], flags)}`);
    return;
  }
  if (flags.output) printObject(object, flags.output);
  if (end === 'timedOut')
    throw new CliError(`${name} has not ended, long after its timeout: check that Baton's operator runs`);
  const { phase, reason, message } = object.status ?? {};
  if (phase === wanted) return;
  if (phase === 'Failed') throw new CliError(`${name} failed (${reason}): ${message}`);
  throw new CliError(
    phase === 'Cancelled' ? `${name} was cancelled` : `${name} succeeded before it could be cancelled`,
  );
}

export async function follow(text: string, flags: OutputFlags): Promise<void> {
  const api = await openApi(flags);
  await followOperation(api, await findOperation(api, text), flags);
}

export async function cancel(text: string, flags: WaitFlags): Promise<void> {
  const api = await openApi(flags);
  const found = await findOperation(api, text);
  const { name, uid } = found.metadata;
  if (hasEnded(found) && found.status?.phase !== 'Cancelled')
    throw new CliError(`${name} has already ${found.status?.phase?.toLowerCase()}`);
  const operation = await api.client.patch(operations, found.metadata, { metadata: { uid }, spec: { cancel: true } });
  if (!flags.output) print(`${referenceTo(operation)} asked to cancel`);
  if (flags.wait) await followOperation(api, operation, flags, 'Cancelled');
  else if (flags.output) printObject(operation, flags.output);
}
