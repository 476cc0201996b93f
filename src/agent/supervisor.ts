import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverName } from '../api/drivers.ts';
import { traitsOf } from '../api/drivers.ts';
import { clientPortsOf } from '../api/tls.ts';
import { systemClock } from '../base/clock.ts';
import { expose } from '../base/exposition.ts';
import { randomId } from '../base/random.ts';
import { CONTROL_PORT, ENV, PATH, STATUS_PORT } from '../protocol/pod-layout.ts';
import { createCourier } from './backups/courier.ts';
import { countConnections } from './connections.ts';
import { contextOf, env } from './context.ts';
import { createControlServer } from './control-server.ts';
import type { Supervised } from './departure.ts';
import { depart } from './departure.ts';
import type { Driver, DriverContext } from './driver.ts';
import { inherit, moveOutOfRoot } from './inheritance.ts';
import { Keyring, readKeyring } from './keyring.ts';
import { agentLog as log } from './log.ts';
import { Member } from './member.ts';
import { memberSamples } from './metrics.ts';
import type { PeerDriver } from './peer/driver.ts';
import { PeerMember } from './peer/member.ts';
import { checkVolume } from './peer/volume-check.ts';
import { followKeyring, followMount } from './rekeying.ts';
import type { Space } from './space.ts';
import { followSpace } from './space.ts';
import { StateFile } from './state-file.ts';
import { createStatusServer } from './status-server.ts';
import { lockVolume } from './volume-lock.ts';
import { Volume } from './volume.ts';

type CreateDriver = (name: string, context: DriverContext) => Promise<Driver | PeerDriver>;

function measureData(): Space {
  const { blocks, bfree, bavail, bsize } = statfsSync(PATH.data);
  return { usedBytes: (blocks - bfree) * bsize, freeBytes: bavail * bsize };
}

async function startMember(driver: Driver | PeerDriver, context: DriverContext): Promise<Supervised> {
  const { command, dataDirectory, isAdopted } = context;
  await lockVolume(PATH.state, log);
  const store = new StateFile(join(PATH.state, 'state'));
  if (process.env[ENV.adopted] === '.' && !(await store.load())) await moveOutOfRoot(PATH.data, dataDirectory);
  const { random } = Math;
  const backups = { courier: createCourier(command), agentRun: randomId(random), measure: measureData };
  const common = { name: env(ENV.member), podUid: env(ENV.podUid), clock: systemClock, log, backups };
  if ('fence' in driver) {
    const volume = await Volume.open(store, driver, random);
    if (isAdopted) await inherit(volume, driver);
    return new Member({ ...common, driver, volume });
  }
  const volume = await Volume.load(store, random);
  await checkVolume(volume, driver, random);
  return new PeerMember({ ...common, driver, volume, random, actionImages: env(ENV.actionImages).split(' ') });
}

async function readMetrics(member: Supervised, driver: Driver | PeerDriver, context: DriverContext): Promise<string> {
  const { tls } = traitsOf({ driver: env(ENV.driver) as DriverName });
  const { plain = 0, secure = 0 } = clientPortsOf(tls, context.port, context.tlsMode);
  const replication = member.replication();
  // A broker may have very many, and counts them itself.
  const connections = replication.load?.connections ?? (await countConnections([plain, secure].filter(Boolean)));
  const space = process.env[ENV.claim] === undefined ? undefined : measureData();
  const figures = { name: context.member, observation: member.feed.current, replication, space };
  const own = 'samples' in driver ? driver.samples?.() : undefined;
  return expose([...memberSamples({ ...figures, connections }), ...(own ?? [])]);
}

export async function supervise(
  command: string[],
  createDriver: CreateDriver,
  signalled: () => Promise<unknown>,
): Promise<void> {
  const keyring = new Keyring(PATH.keyring);
  keyring.take(readKeyring(PATH.mountedKeyring));
  const context = contextOf(command, log);
  const driver = await createDriver(env(ENV.driver), context);
  const member = await startMember(driver, context);
  followSpace(member.feed, measureData, systemClock);
  const rekeying = { keyring, driver, feed: member.feed, clock: systemClock, log };
  followKeyring(rekeying);
  void followMount(PATH.mountedKeyring, rekeying);
  createControlServer(member, keyring, log).listen(CONTROL_PORT);
  createStatusServer(member, () => readMetrics(member, driver, context)).listen(STATUS_PORT);

  await signalled();
  log.info({}, 'the pod is being stopped');
  await depart(member, systemClock);
}
