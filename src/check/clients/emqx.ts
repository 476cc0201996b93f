// A broker keeps only what it persists. Sessions and their queues are in one node's memory, so each id is a retained
// message, which the cores keep on their volumes.
import { connect as open } from 'mqtt';
import type { Connection, Credentials } from '../client.ts';
import { tlsOf } from '../client.ts';

const PREFIX = 'ledger/';
/** MQTT does not mark the last retained message. To stop too early could only report a loss, and never hide one. */
const QUIET_MS = 1500;

export async function connect(credentials: Credentials, signal: AbortSignal): Promise<Connection> {
  const { host, port, username, password } = credentials;
  const tls = tlsOf(credentials);
  const client = open({
    protocol: tls ? 'mqtts' : 'mqtt',
    ...tls,
    host,
    port: Number(port),
    username,
    password,
    reconnectPeriod: 0,
  });
  signal.addEventListener('abort', () => client.end(true));
  const broken = new Promise<never>((_, reject) => {
    client.on('error', reject).on('close', () => reject(new Error('the broker closed the connection')));
  });
  await Promise.race([new Promise((resolve) => client.once('connect', resolve)), broken]);
  return {
    async write(id) {
      await Promise.race([client.publishAsync(PREFIX + id, id, { qos: 1, retain: true }), broken]);
    },
    async readAll() {
      const ids: string[] = [];
      const reading = new Promise<void>((resolve) => {
        const quiet = setTimeout(resolve, QUIET_MS);
        client.on('message', (topic, _payload, { retain }) => {
          if (!retain) return;
          ids.push(topic.slice(PREFIX.length));
          quiet.refresh();
        });
      });
      await Promise.race([Promise.all([client.subscribeAsync(`${PREFIX}+`), reading]), broken]);
      return ids;
    },
  };
}
