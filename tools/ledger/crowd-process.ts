// Holds many NATS clients in a node's network. It reads its job from the first line of stdin, and answers each further
// line with a census in JSON. It ends when stdin closes.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, Events, type NatsConnection } from 'nats';
import type { Credentials } from '../../src/check/client.ts';

export interface CrowdJob {
  credentials: Credentials;
  size: number;
}

export interface Census {
  /** How many clients received a message that one of them has just published. */
  reached: number;
  /** For each client, since the crowd gathered. */
  reconnects: number[];
  /** What each client was told by its library, and by which server. */
  journeys: string[][];
}

interface Client {
  connection: NatsConnection;
  reconnects: number;
  journey: string[];
  lastCall?: string;
}

const LARGEST = 2000;
const JOURNEY_STEPS = 30;
const LIFETIME_MS = 30 * 60_000;
const ROLL_CALL = { subject: 'crowd', waitMs: 2000, pollMs: 20 };

async function join({ host, port, username: user, password: pass }: Credentials): Promise<Client> {
  const connection = await connect({
    servers: `${host}:${port}`,
    user,
    pass,
    tls: null,
    timeout: 2000,
    waitOnFirstConnect: true,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
  });
  const client: Client = { connection, reconnects: 0, journey: [] };
  connection.subscribe(ROLL_CALL.subject, { callback: (_, message) => (client.lastCall = message.string()) });
  void countReconnects(client);
  return client;
}

async function countReconnects(client: Client): Promise<void> {
  for await (const { type } of client.connection.status()) {
    const { server_name: server = '', client_id: id = '' } = client.connection.info ?? {};
    if (type === Events.Reconnect) client.reconnects++;
    if (client.journey.length < JOURNEY_STEPS)
      client.journey.push(`${new Date().toISOString()} ${type} ${server} ${id}`);
  }
}

async function takeCensus(clients: Client[]): Promise<Census> {
  const call = crypto.randomUUID();
  const reached = (): number => clients.filter(({ lastCall }) => lastCall === call).length;
  clients[0]?.connection.publish(ROLL_CALL.subject, call);
  const deadline = performance.now() + ROLL_CALL.waitMs;
  while (reached() < clients.length && performance.now() < deadline) await sleep(ROLL_CALL.pollMs);
  return {
    reached: reached(),
    reconnects: clients.map(({ reconnects }) => reconnects),
    journeys: clients.map(({ journey }) => journey),
  };
}

async function gather({ credentials, size }: CrowdJob): Promise<Client[]> {
  if (size > LARGEST) throw new Error(`A crowd has at most ${LARGEST} clients.`);
  const clients: Client[] = [];
  while (clients.length < size) clients.push(await join(credentials));
  return clients;
}

setTimeout(() => process.exit(1), LIFETIME_MS);
let crowd: Client[] | undefined;
for await (const line of createInterface(process.stdin).on('close', () => process.exit())) {
  if (crowd) console.log(JSON.stringify(await takeCensus(crowd)));
  else crowd = await gather(JSON.parse(line) as CrowdJob);
}
