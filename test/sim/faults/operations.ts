import type { OperationSpec } from '../../../src/api/operation.ts';
import { MUST_FAIL } from '../checks/operations.ts';
import { UNSCHEDULABLE_CPU } from '../world/kubelet.ts';
import type { Site } from '../world/site.ts';
import type { Fault } from './fault.ts';

type Ask = Partial<OperationSpec>;

/** A weight, and what to ask for. It gives nothing when the world is in no state for it. */
export type Wish<World extends Site = Site> = [weight: number, choose: (world: World) => Ask | false];

const anyMember = ({ stage, wanted }: Site): string => stage.pick(wanted) ?? 'nobody-0';
const maybe = <T>({ stage }: Site, value: T): T | undefined => (stage.chance(0.5) ? value : undefined);

/** A disk that is wiped beside a rebuild or a change of size can be one loss too many, so the two are kept apart. */
const WISHES: Wish[] = [
  [4, () => ({ restart: {} })],
  [3, (world) => ({ restart: { members: [anyMember(world)] } })],
  [5, (world) => ({ switchover: { candidate: maybe(world, anyMember(world)) } })],
  [2, (world) => ({ failover: { candidate: maybe(world, anyMember(world)), acceptDataLoss: maybe(world, true) } })],
  [5, (world) => !world.hasLostADisk && { rebuild: { member: anyMember(world) } }],
  [4, ({ stage, canScale }) => canScale && { scale: { replicas: stage.pick([1, 2, 3, 3, 4, 5]) } }],
  [1, ({ set, canScale }) => canScale && set !== undefined && { scale: { retire: [`${set.metadata.name}-1`] } }],
  [2, () => ({ resize: { resources: { requests: { cpu: '2' } } } })],
  [1, () => ({ resize: { resources: { requests: { cpu: UNSCHEDULABLE_CPU } } } })],
  [2, () => ({ expandVolume: { size: '20Gi' } })],
  [1, () => ({ stop: {} })],
  [1, () => ({ start: {} })],
];

const MISTAKES: Ask[] = [
  { target: { name: 'nobody' }, restart: {} },
  { restart: { components: ['nothing'] } },
  { restart: { members: ['nobody-0'] } },
  { switchover: { candidate: 'nobody-0' } },
  { failover: { expectedEpoch: 9999, acceptDataLoss: true } },
  { rebuild: { member: 'nobody-0' } },
  { scale: { component: 'nothing', replicas: 1 } },
  { resize: { resources: {} } },
  { expandVolume: { volume: 'nothing', size: '30Gi' } },
  { upgrade: { version: '1' } },
  { reconfigure: { reset: ['nothing'] } },
];

/** Some are cancelled or deleted later, and some have little time. */
export function submit(world: Site, ask: Ask, prefix?: string): void {
  const { stage, requests } = world;
  const limits = {
    timeoutSeconds: stage.chance(0.08) ? stage.between(1, 10) : undefined,
    ttlSecondsAfterFinished: stage.chance(0.1) ? stage.between(0, 3) : undefined,
  };
  world.mayRebuild ||= ask.rebuild !== undefined;
  const name = requests.submit({ ...limits, ...ask }, prefix);
  const soon = () => stage.between(0, stage.pick([30, 1000, 4000, 12_000]));
  if (stage.chance(0.25)) stage.clock.after(soon(), () => requests.cancel(name));
  if (stage.chance(0.05)) stage.clock.after(soon(), () => requests.remove(name));
  if (ask.rotateCredentials) cancelOnce('Blocked', world, name);
  if (ask.failover && stage.chance(0.15)) cancelOnce('Running', world, name);
}

/** A rotation heeds a cancel only while it is blocked, and a failover is brief. One at a random time would all but never land. */
function cancelOnce(reason: string, { stage, requests }: Site, name: string): void {
  stage.api.onWrite(({ after }) => {
    if (after?.metadata.name === name && after.status?.reason === reason && !after.spec.cancel)
      stage.clock.after(0, () => requests.cancel(name));
  });
}

/** One Operation, or a pair of them at once or nearly so. */
export function operationFault<World extends Site>(weight: number, own: Wish<World>[]): Fault<World> {
  const urn = [...WISHES, ...own].flatMap(([times, choose]) => Array(times).fill(choose));
  const askFor = (world: World) => {
    const isMistake = world.stage.chance(0.1);
    const ask = isMistake ? world.stage.pick(MISTAKES) : world.stage.pick(urn)(world);
    if (ask) submit(world, ask, isMistake ? MUST_FAIL : undefined);
  };
  return {
    weight,
    inject(world) {
      const { stage } = world;
      askFor(world);
      if (stage.chance(0.5)) return { what: 'an Operation is asked for' };
      const cancel = stage.clock.after(stage.pick([0, 5, 300]), () => askFor(world));
      return { what: 'two Operations are asked for', heal: cancel };
    },
  };
}

/**
 * What an Operation wrote into the spec outlasts the faults. From now on a user repairs a spec that cannot run, but
 * only once Baton says that it is stuck: by hand, or with an Operation that has to get past the blocked one.
 */
export function keepRepairing(world: Site): void {
  const { stage, requests } = world;
  stage.clock.after(1000, () => keepRepairing(world));
  const repair = world.repair;
  if (!repair) return;
  const { open } = requests;
  const isUnderWay = open.some(
    ({ metadata, status }) => metadata.name.startsWith('repair') && status?.reason !== 'Blocked',
  );
  const isStuck = open.every(({ spec }) => spec.rebuild) || open.some(({ status }) => status?.reason === 'Blocked');
  if (isUnderWay || !isStuck) return;
  if (stage.chance(0.5)) return void requests.submit(repair.ask, 'repair');
  stage.note('user', 'repairs the spec');
  repair.byHand();
}
