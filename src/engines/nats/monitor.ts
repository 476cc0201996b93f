/** A server's monitoring port. It answers in a lame duck too, and takes no client's place. */
import { request } from 'node:http';
import { z } from 'zod';
import { parseJson } from '../../base/json.ts';
import { exchangeWith } from '../http-exchange.ts';
import { MONITOR_PORT } from './names.ts';
import { jetStream } from './reports.ts';

const DEADLINE_MS = 3000;

async function read<T>(port: number, path: string, schema: z.ZodType<T>, signal: AbortSignal): Promise<T> {
  const asking = request({ host: '127.0.0.1', port, path, signal });
  const data = parseJson(schema, (await exchangeWith('nats-server', asking, undefined, DEADLINE_MS)).body);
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
