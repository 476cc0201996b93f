import { CLOSED_TO_CLIENTS, configSet } from './config.ts';
import { APPLICATION, NOBODY } from './names.ts';
import type { Command } from './resp.ts';
import type { Server } from './server.ts';
import { switchApplication } from './users.ts';

const ANSWER_MS = 10_000;
/** A frozen follower never answers, and must not hold up the others. */
const DRAIN_MS = { forTheFirst: 3000, forTheRest: 250 };

const DETACH: Command = ['REPLICAOF', ...NOBODY];

/**
 * Ends a leader's writes, and sends its followers the last of them. They stay attached for what is still on its way.
 * The port closes first, or a client could reconnect before the Service has moved, and then stay on a follower.
 */
export async function demote(server: Server, signal: AbortSignal): Promise<void> {
  const limits = { signal, deadlineMs: ANSWER_MS };
  await server.connection.send(
    [configSet(CLOSED_TO_CLIENTS), switchApplication('off'), ['CLIENT', 'KILL', 'USER', APPLICATION]],
    limits,
  );
  const { isPrimary, replicas } = await server.info(signal, ANSWER_MS);
  if (!isPrimary) return;
  // WAIT covers only what its own connection wrote. A message is replicated, and leaves no data.
  const drain: Command[] = [
    ['SPUBLISH', '__baton__', 'handover'],
    ['WAIT', 1, DRAIN_MS.forTheFirst],
    ['WAIT', replicas.length, DRAIN_MS.forTheRest],
  ];
  await server.connection.send([...(replicas.length > 0 ? drain : []), DETACH], limits);
}

/** Stops a follower from taking more. One that is loading a copy cannot be told until it has finished. */
export async function detach(server: Server, signal: AbortSignal): Promise<void> {
  for (;;) {
    try {
      await server.connection.send([DETACH], { signal });
      return;
    } catch (error) {
      if (!(error instanceof Error && error.message.startsWith('LOADING'))) throw error;
    }
    await server.until(({ isLoading }) => !isLoading, signal);
  }
}
