// MQTT, by aedes. A session lives in one node's memory: it moves when it is evicted or taken over, and else dies there.
import { Aedes } from 'aedes';
import { answering, callAll, isFed, peers, write } from './cluster.ts';
import { maxSessions } from './licence.ts';
import { changes } from './table.ts';
import { admits } from './users.ts';
import { call, procedures } from './wire.ts';

const SERVER_UNAVAILABLE = 3;
const BAD_LOGIN = 4;

let aedes;
const persistent = new Set();
/** The sessions that are on their way to another node. */
const moving = new Map();

/** `refusers` holds whatever keeps new clients out. */
export const refusers = new Set();
export const connected = () => Object.keys(aedes.clients);
export const sessions = () => [...new Set([...connected(), ...persistent])];
export const offline = () => [...persistent].filter((id) => !aedes.clients[id]);
export const accept = (socket) => aedes.handle(socket);
export const disconnect = (id) => new Promise((resolve) => aedes.clients[id]?.close(resolve) ?? resolve());

const onWire = ({ topic, qos, payload }) => ({ topic, qos, payload: Buffer.from(payload).toString('base64') });
const offWire = (message) => ({ ...message, cmd: 'publish', payload: Buffer.from(message.payload, 'base64') });

async function release(id) {
  await disconnect(id);
  if (!persistent.delete(id)) return undefined;
  const { persistence } = aedes;
  const subscriptions = await persistence.subscriptionsByClient({ id });
  await persistence.cleanSubscriptions({ id });
  const queued = await persistence.outgoingStream({ id }).toArray();
  for (const packet of queued) await persistence.outgoingClearMessageId({ id }, packet);
  return { id, subscriptions, queued: queued.filter(({ cmd }) => cmd === 'publish').map(onWire) };
}

async function adopt({ id, subscriptions, queued }) {
  persistent.add(id);
  await aedes.persistence.addSubscriptions({ id }, subscriptions);
  for (const message of queued) {
    const packet = { ...offWire(message), brokerId: aedes.id, brokerCounter: ++aedes.counter };
    await aedes.persistence.outgoingEnqueue({ clientId: id }, packet);
  }
}

/** A session that the recipient does not take stays here. */
export async function evictSession(id, recipient) {
  const move = release(id).then((session) => session && call(recipient, 'adopt', session).catch(() => adopt(session)));
  moving.set(id, move);
  await move;
  moving.delete(id);
}

Object.assign(procedures, {
  adopt,
  counts: () => ({ sessions: sessions().length, offline: offline().length }),
  publish: (message) => new Promise((resolve) => aedes.publish(offWire(message), () => resolve())),
  async takeOver({ id }) {
    await moving.get(id);
    return release(id);
  },
});

async function login(client, username, password) {
  const refusal = (returnCode) => Object.assign(new Error('refused'), { returnCode });
  if (refusers.size > 0 || !isFed() || sessions().length >= maxSessions()) throw refusal(SERVER_UNAVAILABLE);
  if (!admits(username, password?.toString())) throw refusal(BAD_LOGIN);
  const { id, clean } = client;
  if (clean) return void persistent.delete(id);
  await moving.get(id);
  const takeOver = async () =>
    persistent.has(id) ? undefined : (await callAll([...peers.keys()], 'takeOver', { id })).find(Boolean);
  // A session that was evicted meanwhile has arrived by the time that every node has answered once.
  await adopt((await takeOver()) ?? (await takeOver()) ?? { id, subscriptions: [], queued: [] });
}

async function spread(packet) {
  const message = onWire(packet);
  await Promise.all([
    callAll(answering(), 'publish', message),
    packet.retain && write(`retained/${packet.topic}`, message),
  ]);
}

export async function startBroker() {
  aedes = await Aedes.createBroker({
    authenticate: (client, user, password, done) =>
      void login(client, user, password).then(() => done(null, true), done),
    authorizePublish: (_client, packet, done) => void spread(packet).then(() => done(null), done),
  });
  changes.on(
    'retained',
    (_topic, message) => void aedes.persistence.storeRetained({ ...offWire(message), retain: true }),
  );
}
