import { claimName, LABEL } from '../../../src/api/names.ts';
import type { Operation, VerbFields, VerbName } from '../../../src/api/operation.ts';
import { verbOf } from '../../../src/api/operation.ts';
import { amountOf } from '../../../src/api/quantity.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import type { Site } from '../world/site.ts';

/** Made when the Operation begins. It tells whether one member is now as the Operation is to leave it. */
type Judge<Fields> = (world: Site, fields: Fields) => (member: string) => unknown;

const AT_ONCE_MS = 20;

const sandboxOf = ({ kubelet }: Site, member: string) => kubelet.sandboxes.get(member);

const JUDGES: { [Verb in VerbName]: Judge<VerbFields[Verb]> } = {
  restart(world, { members }) {
    const started = [...world.kubelet.sandboxes.values()].filter(({ container }) => container);
    const old = new Set(started.map(({ uid }) => uid));
    return (member) =>
      members?.includes(member) === false || (world.serves(member) && !old.has(sandboxOf(world, member)?.uid));
  },
  switchover(world, { candidate }) {
    const from = world.set?.status?.leader;
    return () =>
      [...world.kubelet.sandboxes.keys()].some(
        (name) => (candidate ? name === candidate : name !== from) && world.leads(name),
      );
  },
  failover:
    (world, { candidate }) =>
    () =>
      [...world.kubelet.sandboxes.keys()].some((name) => name === (candidate ?? name) && world.leads(name)),
  rebuild(world, { member: asked }) {
    const old = world.kubelet.disks.get(asked);
    return (member) => member !== asked || (world.serves(member) && sandboxOf(world, member).disk !== old);
  },
  scale(world, { replicas, retire = [] }) {
    const { stage, kubelet } = world;
    const present = new Set(world.wanted);
    const setName = world.set?.metadata.name;
    let asked: string[] | undefined;
    return (member) => {
      const { wanted } = world;
      if (wanted.length === (replicas ?? wanted.length) && !retire.some((name) => wanted.includes(name)))
        asked ??= wanted;
      const mayStay = ({ metadata }) => [...asked, ...wanted].includes(metadata.labels[LABEL.member]);
      const own = stage.api.list(pods, { labelSelector: `${LABEL.memberSet}=${setName}` });
      return asked && own.every(mayStay) && (present.has(member) || kubelet.disks.has(member));
    };
  },
  resize:
    (world, { resources }) =>
    (member) =>
      world.serves(member) && sandboxOf(world, member).resources?.requests?.cpu === resources.requests?.cpu,
  expandVolume:
    (world, { size }) =>
    (member) => {
      const claim = world.stage.api.get(claims, { name: claimName(member), namespace: world.kubelet.namespace });
      // Volumes grow during a pause, but no member is added.
      const isHeldBack = world.set?.spec.paused && !world.podOf(member);
      return isHeldBack || amountOf(claim?.status.capacity?.storage ?? 0) >= amountOf(size);
    },
  upgrade: (world) => (member) => world.serves(member) && sandboxOf(world, member).image === world.newestImage,
  reconfigure:
    (world, { parameters = {}, reset = [] }) =>
    (member) => {
      const sandbox = sandboxOf(world, member);
      const inForce = { ...sandbox?.startupParameters, ...sandbox?.container?.driver.parameters };
      const areSet = Object.entries(parameters).every(([name, value]) => inForce[name] === value);
      return world.serves(member) && areSet && !reset.some((name) => name in inForce);
    },
  rebalance(world) {
    const before = world.rebalances;
    return () => world.rebalances > before;
  },
  stop: (world) => (member) => !world.podOf(member),
  start: (world) => (member) => world.serves(member),
  rotateCredentials(world) {
    const old = world.password;
    return (member) => world.password !== old && world.kubelet.disks.get(member)?.password === world.password;
  },
};

/** Whether what an Operation reports has been true, for each member, at some moment since it began. */
export class Outcome {
  readonly #world: Site;
  readonly #holdsFor: (member: string) => unknown;
  readonly #awaited: Set<string>;
  readonly #beganAt: number;

  constructor(world: Site, operation: Operation) {
    const verb = verbOf(operation);
    this.#world = world;
    this.#holdsFor = JUDGES[verb](world, operation.spec[verb]);
    this.#awaited = new Set(world.wanted);
    this.#beganAt = world.stage.clock.now();
  }

  get untruth(): string | undefined {
    // One that finds nothing to do goes by what the agents last said, which a fault may just have overtaken.
    const { hasSuffered, stage } = this.#world;
    if (hasSuffered && stage.clock.now() - this.#beganAt < AT_ONCE_MS) return undefined;
    return this.#awaited.size > 0 ? `it has never been so for ${[...this.#awaited].join()}` : undefined;
  }

  sample(): void {
    const { wanted } = this.#world;
    for (const member of this.#awaited)
      if (!wanted.includes(member) || this.#holdsFor(member)) this.#awaited.delete(member);
  }
}
