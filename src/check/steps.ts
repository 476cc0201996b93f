// What every Engine must get through. Each step ends converged, and judges by pod identity and status.
import type { ComponentSpec } from '../api/cluster.ts';
import type { Traits } from '../api/drivers.ts';
import { type Observation, observation } from '../protocol/messages.ts';
import type { Subject } from './subject.ts';
import { waitFor } from './waiting.ts';
import { faultsOfRoll, type Sample } from './roll.ts';

export interface Step {
  name: string;
  needsLeader?: boolean;
  /** Nobody asked for it, so a Cluster whose durability is Async may lose writes in it. */
  isFault?: boolean;
  /** Gives what it saw, or throws what went wrong. */
  perform(database: Subject, traits: Traits, spec: ComponentSpec): Promise<string>;
}

const SIZE = { usual: 3, grown: 5 };

/** Each pod's UID by its name, leaving out those that are being deleted. */
type Identities = Record<string, string | undefined>;

async function identities(database: Subject): Promise<Identities> {
  const staying = (await database.pods()).filter(({ metadata }) => !metadata.deletionTimestamp);
  return Object.fromEntries(staying.map(({ metadata }) => [metadata.name, metadata.uid]));
}

/** Waits for this many ready members, and no other pod. Of the earlier pods, exactly `going` may be gone. */
async function settle(
  database: Subject,
  size: number,
  before: Identities = {},
  going: string[] = [],
): Promise<Identities> {
  await database.untilConverged();
  const isSettled = async (): Promise<boolean> => {
    const { members = [] } = await database.setStatus();
    const counts = [members.length, members.filter(({ ready }) => ready).length, (await database.pods()).length];
    return counts.every((count) => count === size);
  };
  await waitFor(`${size} ready members`, isSettled, {
    explain: async () => JSON.stringify(await database.setStatus()),
  });
  const after = await identities(database);
  const gone = Object.keys(before).filter((name) => before[name] !== after[name]);
  if (gone.toSorted().join() !== going.toSorted().join()) {
    throw new Error(`The pods that went are [${gone.join(', ')}], and should be [${going.join(', ')}].`);
  }
  return after;
}

export const hasLeader = ({ roles }: Traits): boolean => roles.some(({ leader }) => leader);

const leaderOf = async (database: Subject): Promise<string> => (await database.leader()).metadata.name;

async function create(database: Subject, traits: Traits, spec: ComponentSpec): Promise<string> {
  await database.create({ ...spec, replicas: SIZE.usual });
  await settle(database, SIZE.usual);
  return `${SIZE.usual} members are ready${hasLeader(traits) ? `, and ${await leaderOf(database)} leads` : ''}`;
}

async function roll(database: Subject): Promise<string> {
  const before = await identities(database);
  const samples: Sample[] = [];
  const sample = async (): Promise<boolean> => {
    const [{ leader }, found] = await Promise.all([database.setStatus(), database.pods()]);
    samples.push({ leader, pods: found });
    return found.every(({ metadata }) => metadata.uid !== before[metadata.name]);
  };
  await sample();
  await database.change({ restartedAt: new Date().toISOString() });
  await waitFor('every pod to be replaced', sample, {
    timeoutMs: 180_000,
    explain: async () => (await database.cluster())?.status?.message ?? '',
  });
  await settle(database, SIZE.usual, before, Object.keys(before));
  await sample();
  const faults = faultsOfRoll(samples);
  if (faults.length > 0) throw new Error(`${faults.join('. ')}.`);
  return 'each pod was replaced once, one at a time';
}

async function handOver(database: Subject): Promise<string> {
  const before = await identities(database);
  const { metadata } = await database.leader();
  await database.removePod(metadata);
  await database.untilLedByAnother(metadata.name);
  await waitFor(`a new pod ${metadata.name}`, async () => (await identities(database))[metadata.name]);
  await settle(database, SIZE.usual, before, [metadata.name]);
  return `the pod ${metadata.name} was deleted, and ${await leaderOf(database)} leads`;
}

/** Status keeps quiet about a change of leader that is soon over, so only the agents can say that one has ended. */
async function untilAgentsAgreeWithStatus(database: Subject, { roles }: Traits): Promise<void> {
  const leads = ({ state, role }: Observation): boolean =>
    state === 'leader' || roles.some(({ name, leader }) => leader && name === role);
  const hear = async (name: string): Promise<Observation & { name: string }> => ({
    ...observation.parse(await database.observationOf(name)),
    name,
  });
  const members = Object.keys(await identities(database));
  const agree = async (): Promise<boolean> => {
    const heard = await Promise.all(members.map(hear));
    const leaders = heard.filter(leads).map(({ name }) => name);
    return heard.every(({ ready }) => ready) && leaders.join() === (await database.setStatus()).leader;
  };
  await waitFor('every agent to be ready, under the leader that status names', agree, {
    explain: async () => JSON.stringify(await Promise.all(members.map(hear))),
  });
}

async function killLeader(database: Subject, traits: Traits): Promise<string> {
  const before = await identities(database);
  const leader = await database.leader();
  const { name } = leader.metadata;
  const killed = await database.killEngine(leader);
  await waitFor(`a new engine in ${name}`, async () =>
    (await database.enginePids(leader)).some((pid) => !killed.includes(pid)),
  );
  await untilAgentsAgreeWithStatus(database, traits);
  await settle(database, SIZE.usual, before);
  return `the engine in ${name} was killed, and ${await leaderOf(database)} leads`;
}

async function grow(database: Subject): Promise<string> {
  const before = await identities(database);
  await database.changeComponent({ replicas: SIZE.grown });
  const added = Object.keys(await settle(database, SIZE.grown, before)).filter((name) => !(name in before));
  return `${added.join(' and ')} joined`;
}

async function shrink(database: Subject): Promise<string> {
  const before = await identities(database);
  const leaving = Object.keys(before).toSorted().slice(SIZE.usual);
  await database.changeComponent({ replicas: SIZE.usual });
  await settle(database, SIZE.usual, before, leaving);
  return `${leaving.join(' and ')} left`;
}

async function stopAndStart(database: Subject): Promise<string> {
  const names = Object.keys(await identities(database)).join(', ');
  await database.change({ stopped: true });
  await database.until('to stop', ({ status }) => status?.phase === 'Stopped');
  if ((await database.pods()).length > 0) throw new Error('Status says Stopped, but pods are left.');
  await database.change({ stopped: false });
  const returned = Object.keys(await settle(database, SIZE.usual)).join(', ');
  if (returned !== names) throw new Error(`${names} were stopped, but ${returned} started.`);
  return 'every pod went, and the same members returned';
}

export const steps: Step[] = [
  { name: 'create', perform: create },
  {
    name: 'write',
    perform: async (database) => `an id is written every 10 ms through ${(await database.credentials()).host}`,
  },
  { name: 'roll', perform: roll },
  { name: 'hand over', perform: handOver, needsLeader: true },
  { name: 'kill the leader', perform: killLeader, needsLeader: true, isFault: true },
  { name: 'grow', perform: grow },
  { name: 'shrink', perform: shrink },
  { name: 'stop and start', perform: stopAndStart },
];
