import { connect as dial, type NatsConnection } from 'nats';
import type { Connection, Credentials } from '../client.ts';
import { tlsOf } from '../client.ts';

const STREAM = 'ledger';
const BATCH = 5000;

/** Publishes to a JetStream stream with three replicas. */
export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username: user, password: pass } = credentials;
  // Unless it is told null, this library takes TLS wherever a server offers it.
  const tls = tlsOf(credentials) ?? null;
  const connection = await dial({ servers: `${host}:${port}`, user, pass, tls, reconnect: false });
  if (signal.aborted) await connection.close();
  signal.addEventListener('abort', () => void connection.close());
  const jetStream = connection.jetstream();
  return {
    async prepare() {
      const { streams } = await connection.jetstreamManager({ checkAPI: false });
      await streams.add({ name: STREAM, subjects: [STREAM], num_replicas: 3 });
    },
    async write(id) {
      await jetStream.publish(STREAM, id);
    },
    readAll: () => readAll(connection),
  };
}

/** A consumer may read from any replica. So the stream's leader says first how far it has to get. */
async function readAll(connection: NatsConnection): Promise<string[]> {
  const { streams } = await connection.jetstreamManager({ checkAPI: false });
  const { state } = await streams.info(STREAM);
  const ids: string[] = [];
  if (state.messages === 0) return ids;
  const consumer = await connection.jetstream().consumers.get(STREAM);
  for await (const message of await consumer.consume({ max_messages: BATCH })) {
    ids.push(message.string());
    if (message.seq >= state.last_seq) return ids;
  }
  throw new Error('The connection closed before the end of the stream.');
}
