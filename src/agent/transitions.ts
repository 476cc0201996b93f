/**
 * Takes a member from whatever its volume holds to what a record says it is.
 *
 * - It leads only from the very position that it was chosen for. If it may have lost writes that its followers hold,
 *   it has to be chosen again.
 * - It stores a leader's lineage before it takes that leader's first entry, and only when its log is a prefix of it.
 * - It stores that its data is broken before it changes that data, and does so only while a leader is serving.
 */
import type { LeaderRecord } from '../api/record.ts';
import { isHalt } from '../api/record.ts';
import { forkPoint, ORIGIN } from '../protocol/lineage.ts';
import type { Order, Seal } from '../protocol/messages.ts';
import type { Keeper } from './backups/keeper.ts';
import type { Driver, Upstream } from './driver.ts';
import type { Volume } from './volume.ts';

export interface Transition {
  name: string;
  order: Order;
  driver: Driver;
  volume: Volume;
  keeper: Keeper | undefined;
  signal: AbortSignal;
  report: (progress: { activity?: string; fenced?: boolean; seal?: Seal }) => void;
}

const hasJoined = (volume: Volume, record: LeaderRecord): boolean =>
  volume.state.lineage.at(-1)?.epoch === record.epoch;

async function fence({ driver, signal, report }: Transition): Promise<void> {
  report({ activity: 'stopping writes' });
  await driver.fence(signal);
  report({ fenced: true });
}

async function findEndOfLog(transition: Transition): Promise<Seal> {
  const { driver, volume, signal, report } = transition;
  await fence(transition);
  report({ activity: 'replaying its log' });
  const seal: Seal = { position: String(await driver.position(signal)), lineage: volume.state.lineage };
  if (await driver.mayHaveLostWrites?.(signal)) seal.isFloor = true;
  report({ seal });
  return seal;
}

async function found({ order, driver, volume, keeper, signal, report }: Transition): Promise<void> {
  report({ activity: order.recovery ? 'recovering from a backup' : 'initialising a new dataset' });
  await volume.update({ data: 'broken' });
  const recoveredFrom = order.recovery && (await keeper?.recover(signal));
  await (recoveredFrom?.backup === undefined ? driver.initialize(signal) : driver.takeRecovered?.(signal));
  await volume.update({ data: 'intact', lineage: ORIGIN, recoveredFrom });
}

export async function becomeSealed(transition: Transition): Promise<void> {
  const { name, order, driver, volume, signal, report } = transition;
  const { kind, from } = order.record.change;
  if (kind === 'Bootstrap' && from === name && volume.state.data !== 'intact') await found(transition);
  if (driver.stepDown && (kind === 'Handover' || isHalt(order.record.change))) {
    report({ activity: 'passing on its last writes' });
    await driver.stepDown(signal);
  }
  await (volume.state.data === 'intact' ? findEndOfLog(transition) : fence(transition));
}

export async function becomeLeader(transition: Transition): Promise<void> {
  const { name, order, driver, volume, signal, report } = transition;
  const { record, password } = order;
  if (volume.state.data !== 'intact') throw new Error(`it cannot lead, because its data is ${volume.state.data}`);
  const followerVolumes = Object.entries(record.volumes).flatMap(([member, id]) => (member === name ? [] : [id]));
  if (!hasJoined(volume, record) || (followerVolumes.length > 0 && (await driver.mayHaveLostWrites?.(signal)))) {
    const { position, isFloor } = await findEndOfLog(transition);
    const chosen = record.lineage.at(-1)?.start;
    if (position !== chosen && isFloor)
      throw new Error('it has crashed, and leads again only if the operator chooses it');
    if (position !== chosen) throw new Error(`it was chosen to lead from ${chosen}, but its log ends at ${position}`);
    await driver.forgetBeyond(BigInt(position), signal);
    await volume.update({ lineage: record.lineage });
  }
  report({ activity: 'taking the lead', fenced: false, seal: undefined });
  await driver.lead({ epoch: record.epoch, followerVolumes, password }, signal);
}

export function upstreamOf({ order, volume }: Transition): Upstream {
  const { source, record } = order;
  const { host, address }: Partial<Upstream> = source ?? order.upstream ?? {};
  if (host === undefined) throw new Error('the order names a leader but not where to find it');
  const start = BigInt(record.lineage.at(-1)?.start ?? 0);
  return { host, address, epoch: record.epoch, volumeId: volume.state.volumeId, start, source };
}

export async function becomeFollower(transition: Transition): Promise<void> {
  const { order, driver, volume, signal, report } = transition;
  if (volume.state.data === 'intact' && !hasJoined(volume, order.record)) await join(transition);
  if (volume.state.data === 'broken' || !hasJoined(volume, order.record)) await rebuild(transition);
  report({ activity: 'starting to follow', fenced: false, seal: undefined });
  await driver.follow(upstreamOf(transition), signal);
}

async function join(transition: Transition): Promise<void> {
  const { order, driver, volume, signal } = transition;
  const seal = await findEndOfLog(transition);
  const fork = forkPoint(seal, order.record.lineage);
  if (fork === undefined) {
    await driver.forgetBeyond(BigInt(seal.position), signal);
    await volume.update({ lineage: order.record.lineage });
  } else {
    await replaceData(transition, 'rewinding', async (upstream) => {
      await driver.rewind(upstream, fork, signal);
      // Had the source moved on to a later epoch meanwhile, this record's lineage would not describe the data.
      await driver.confirmLeader(upstream, signal);
    });
  }
}

async function rebuild(transition: Transition): Promise<void> {
  const { driver, signal } = transition;
  await fence(transition);
  await replaceData(transition, 'copying the data', (upstream) => driver.copy(upstream, signal));
}

async function replaceData(
  transition: Transition,
  activity: string,
  replace: (upstream: Upstream) => Promise<void>,
): Promise<void> {
  const { order, driver, volume, signal, report } = transition;
  const upstream = upstreamOf(transition);
  report({ activity: `waiting for ${order.record.leader ?? upstream.host} to serve` });
  await driver.confirmLeader(upstream, signal);
  await volume.update({ data: 'broken' });
  report({ activity, seal: undefined });
  await replace(upstream);
  await volume.update({ data: 'catching-up', lineage: order.record.lineage });
}
