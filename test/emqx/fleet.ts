import { connect } from 'mqtt';
import { waitFor } from '../../src/check/waiting.ts';

/** MQTT clients with persistent sessions. Each subscribes once, so only a session that survived still hears anything. */
export class Fleet {
  readonly #options;
  readonly #members = [];

  /** A client that is sent away tries the next host, as one behind a Service would. */
  constructor({ hosts, username, password }) {
    this.#options = {
      servers: hosts.map((host) => ({ host, port: 1883 })),
      protocol: 'mqtt',
      username,
      password,
      reconnectPeriod: 300,
      reconnectOnConnackError: true,
      connectTimeout: 10_000,
    };
  }

  /** The offline ones leave, and a message is queued for each. */
  async start({ online, offline }) {
    const name = crypto.randomUUID().slice(0, 8);
    const join = async (index) => {
      const id = `${name}-${index}`;
      const persistent = { clientId: id, clean: false, resubscribe: false };
      const client = connect({ ...this.#options, ...persistent });
      const member = { id, client, isAway: index >= online, sessionsFound: [], heard: [] };
      this.#members.push(member);
      client.on('error', () => {}).on('connect', ({ sessionPresent }) => member.sessionsFound.push(sessionPresent));
      client.on('message', (_topic, payload) => member.heard.push(String(payload)));
      await waitFor(`${id} to connect`, () => client.connected);
      await client.subscribeAsync(`fleet/${id}`, { qos: 1 });
      if (member.isAway) await client.endAsync();
    };
    await Promise.all(Array.from({ length: online + offline }, (_, index) => join(index)));
    await this.#send(
      'queued',
      this.#members.filter(({ isAway }) => isAway),
    );
  }

  /** Brings every client back. A session has survived if the broker always had it, and it missed no message. */
  async census() {
    for (const { client, isAway } of this.#members) if (isAway) client.reconnect();
    await waitFor('every client to connect', () => this.#members.every(({ client }) => client.connected));
    const kept = this.#members.filter(({ sessionsFound }) => sessionsFound.slice(1).every(Boolean));
    await this.#send('roll call', kept);
    await waitFor('every session to hear the roll call', () => kept.every(({ heard }) => heard.includes('roll call')));
    const survived = kept.filter(({ isAway, heard }) => !isAway || heard.includes('queued')).length;
    const moved = this.#members.filter(({ isAway, sessionsFound }) => !isAway && sessionsFound.length > 1).length;
    return { survived, lost: this.#members.length - survived, moved };
  }

  stop() {
    for (const { client } of this.#members) client.end(true);
  }

  async #send(text, members) {
    const sender = connect(this.#options).on('error', () => {});
    await waitFor('the sender to connect', () => sender.connected);
    for (const { id } of members) await sender.publishAsync(`fleet/${id}`, text, { qos: 1 });
    await sender.endAsync();
  }
}
