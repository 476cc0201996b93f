import { claimName, LABEL } from '../../../src/api/names.ts';
import type { Operation, VerbFields, VerbName } from '../../../src/api/operation.ts';
import { verbOf } from '../../../src/api/operation.ts';
import { amountOf } from '../../../src/api/quantity.ts';
import { claims, pods } from '../../../src/kube/kinds.ts';
import type { Site } from '../world/site.ts';

/** Made when the Operation begins. It tells whether one member is now as the Operation is to leave it. */
type Judge<Fields> = (world: Site, fields: Fields) => (member: string) => unknown;

const sandboxOf = ({ kubelet }: Site, member: string) => kubelet.sandboxes.get(member);

const JUDGES: { [Verb in VerbName]: Judge<VerbFields[Verb]> } = {
  restart(world, { members }) {
    const old = new Set(world.stage.api.list(pods).map(({ metadata }) => metadata.uid));
    return (member) =>
      members?.includes(member) === false || (world.serves(member) && !old.has(sandboxOf(world, member)?.uid));
  },
  switchover(world, { candidate }) {
    const from = world.set?.status?.leader;
    return () => (candidate ? world.leads(candidate) : world.wanted.some((name) => name !== from && world.leads(name)));
  },
  failover:
    (world, { candidate }) =>
    () =>
      [...world.kubelet.sandboxes.keys()].some((name) => name === (candidate ?? name) && world.leads(name)),
  rebuild(world, { member: asked }) {
    const old = world.kubelet.disks.get(asked);
    return (member) => member !== asked || (world.serves(member) && sandboxOf(world, member).disk !== old);
  },
  scale:
    (world, { replicas, retire = [] }) =>
    (member) => {
      const { wanted, stage, kubelet } = world;
      const isAsked = wanted.length === (replicas ?? wanted.length) && !retire.some((name) => wanted.includes(name));
      const hasShrunk = stage.api.list(pods).every(({ metadata }) => wanted.includes(metadata.labels[LABEL.member]));
      return isAsked && hasShrunk && kubelet.disks.has(member);
    },
  resize:
    (world, { resources }) =>
    (member) =>
      world.serves(member) && sandboxOf(world, member).resources?.requests?.cpu === resources.requests?.cpu,
  expandVolume:
    ({ stage, kubelet: { namespace } }, { size }) =>
    (member) =>
      amountOf(stage.api.get(claims, { name: claimName(member), namespace })?.status.capacity?.storage ?? 0) >=
      amountOf(size),
  upgrade: (world) => (member) => world.serves(member) && sandboxOf(world, member).image === world.newestImage,
  reconfigure:
    (world, { parameters = {}, reset = [] }) =>
    (member) => {
      const sandbox = sandboxOf(world, member);
      const inForce = { ...sandbox?.startupParameters, ...sandbox?.container?.driver.parameters };
      const areSet = Object.entries(parameters).every(([name, value]) => inForce[name] === value);
      return world.serves(member) && areSet && !reset.some((name) => name in inForce);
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

  constructor(world: Site, operation: Operation) {
    const verb = verbOf(operation);
    this.#world = world;
    this.#holdsFor = JUDGES[verb](world, operation.spec[verb]);
    this.#awaited = new Set(world.wanted);
  }

  get untruth(): string | undefined {
    return this.#awaited.size > 0 ? `it has never been so for ${[...this.#awaited].join()}` : undefined;
  }

  sample(): void {
    const { wanted } = this.#world;
    for (const member of this.#awaited)
      if (!wanted.includes(member) || this.#holdsFor(member)) this.#awaited.delete(member);
  }
}
