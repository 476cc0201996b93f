/** A server's monitoring port. It answers in a lame duck too, and takes no client's place. */
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { MONITOR_PORT } from './names.ts';
import { jetStream } from './reports.ts';

const DEADLINE_MS = 3000;

async function read<T>(port: number, path: string, schema: z.ZodType<T>, outer: AbortSignal): Promise<T> {
  const late = AbortSignal.timeout(DEADLINE_MS);
  let body: unknown;
  try {
    const request = get({ host: '127.0.0.1', port, path, signal: AbortSignal.any([outer, late]) });
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    body = await json(response);
  } catch (error) {
    const cause = late.aborted ? `within ${DEADLINE_MS / 1000} s` : `(${(error as NodeJS.ErrnoException).code})`;
    throw new Error(`nats-server did not answer ${cause}`, { cause: error });
  }
  const { data } = schema.safeParse(body);
  if (data === undefined) throw new Error(`nats-server's ${path} is not as this agent knows it`);
  return data;
}

const counts = z.object({ connections: z.number(), leafnodes: z.number() });
const health = z.object({ status: z.string(), error: z.string().optional() });

export const readCounts = (signal: AbortSignal): Promise<z.infer<typeof counts>> =>
  read(MONITOR_PORT, '/varz', counts, signal);

export const readJetStream = (port: number, signal: AbortSignal): Promise<z.infer<typeof jetStream>> =>
  read(port, '/jsz', jetStream, signal);

/** Fails unless the server is current with the meta leader, and in every stream and consumer that it has a replica of. */
export async function confirmHealth(signal: AbortSignal): Promise<void> {
  const { status, error } = await read(MONITOR_PORT, '/healthz', health, signal);
  if (status !== 'ok') throw new Error(error ?? `nats-server's health is ${status}`);
}
