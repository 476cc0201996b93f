import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { basename, join } from 'node:path';
import { sleep, systemClock } from '../../base/clock.ts';
import { digestOf } from '../../base/json.ts';
import { readMessages, writeMessage } from '../../protocol/framing.ts';
import { actionSocket } from '../../protocol/pod-layout.ts';
import type { Execution } from './exec-action.ts';
import type { Outcome } from './outcome.ts';
import { lateBy, outcome, silentFailure } from './outcome.ts';

/** The other container keeps the deadline, since it has the output so far. */
const ANSWERS_WITHIN_MS = 500;
const STARTS_WITHIN_MS = 10_000;

export const socketOf = (image: string, runDirectory: string): string =>
  join(runDirectory, basename(actionSocket(digestOf(image))));

/** Kubernetes starts that container just before the engine's, and does not wait for it to listen. */
export async function awaitContainer(image: string, runDirectory: string, signal: AbortSignal): Promise<void> {
  const deadline = systemClock.now() + STARTS_WITHIN_MS;
  while (!existsSync(socketOf(image, runDirectory)) && systemClock.now() < deadline && !signal.aborted) {
    await sleep(systemClock, 50, signal);
  }
}

function unreachable(image: string, code: string | undefined): string {
  if (code === 'ENOENT') {
    return `cannot run, because this pod has no container of ${image}. A pod gets one when it is next replaced`;
  }
  return `lost its container of ${image}, which may be restarting`;
}

/** Runs a program in the container that the pod has for an image. */
export function executeIn(
  image: string,
  runDirectory: string,
  request: Execution,
  signal: AbortSignal,
): Promise<Outcome> {
  return new Promise((resolve) => {
    const socket = connect({ path: socketOf(image, runDirectory) });
    const end = (result: Outcome): void => {
      cancelDeadline();
      signal.removeEventListener('abort', cancel);
      socket.destroy();
      resolve(result);
    };
    const cancel = (): void => end(silentFailure('was cancelled'));
    const cancelDeadline = systemClock.after(request.timeoutMs + ANSWERS_WITHIN_MS, () =>
      end(silentFailure(lateBy(request.timeoutMs))),
    );
    signal.addEventListener('abort', cancel);
    socket.on('error', ({ code }: NodeJS.ErrnoException) => end(silentFailure(unreachable(image, code))));
    socket.on('close', () => end(silentFailure(unreachable(image, undefined))));
    readMessages(socket, outcome, end);
    writeMessage(socket, request);
  });
}
