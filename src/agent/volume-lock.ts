import { once } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import type { Server } from 'node:net';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import type { Logger } from '../base/logger.ts';

/** Even a socket needs space, and an agent has to start on a full volume to say that it is full. */
const RESERVE_BYTES = 2 ** 20;

/** Resolves once nothing listens on the socket. */
async function vacated(path: string, log: Logger): Promise<void> {
  let wasHeld = true;
  while (wasHeld) {
    wasHeld = false;
    await new Promise((resolve) => {
      const socket = connect(path, () => {
        wasHeld = true;
        log.warn({}, 'waiting for the agent of an earlier pod to let go of the volume');
      });
      socket.on('error', () => {}).on('close', resolve);
    });
  }
}

/**
 * A pod that was deleted by force can outlive its successor's start on the same node. An engine's own lock file does
 * not see across PID namespaces, but a socket on the volume does, and it is released however its holder dies.
 */
export async function lockVolume(directory: string, log: Logger): Promise<Server> {
  const path = join(directory, 'lock');
  await mkdir(directory, { recursive: true });
  await vacated(path, log);
  const reserve = (bytes: number): Promise<void> =>
    writeFile(join(directory, 'reserve'), Buffer.alloc(bytes)).catch(() => {});
  await reserve(0);
  await rm(path, { force: true });
  const server = createServer((waiter) => waiter.on('error', () => {}).resume()).listen(path);
  await once(server, 'listening');
  await reserve(RESERVE_BYTES);
  return server;
}
