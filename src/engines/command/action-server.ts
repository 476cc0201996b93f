import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { createServer } from 'node:net';
import { messageOf } from '../../base/logger.ts';
import { readMessages, writeMessage } from '../../protocol/framing.ts';
import { execute, execution } from './exec-action.ts';
import { silentFailure } from './outcome.ts';

function serve(socket: Socket): void {
  const abandoned = new AbortController();
  socket.on('error', () => {}).on('close', () => abandoned.abort());
  readMessages(socket, execution, (request) => {
    void execute(request, abandoned.signal)
      .catch((error: unknown) => silentFailure(`could not start (${messageOf(error)})`))
      .then((outcome) => writeMessage(socket, outcome));
  });
}

/** Runs actions for the agent, in the container of their own image. Closing a connection kills its action. */
export async function serveActions(socketPath: string): Promise<void> {
  // The socket of an earlier container is still in the pod's volume.
  await rm(socketPath, { force: true });
  await once(createServer(serve).listen(socketPath), 'listening');
}
