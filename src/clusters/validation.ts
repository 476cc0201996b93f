import type { Cluster, ComponentSpec, Pinned } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import type { Engine, EngineComponent } from '../api/engine.ts';
import { isMemberName, memberName, memberSetName } from '../api/names.ts';
import { amountOf } from '../api/quantity.ts';
import { MAX_REPLICAS } from '../api/replication.ts';
import { statelessUpdate } from '../api/tiers.ts';
import { windowFault } from '../api/window.ts';
import { listOf } from '../base/wording.ts';
import { backupFaults } from './backups.ts';
import { contentsFaults } from './contents.ts';
import { identityFaults } from './identity.ts';
import { peersOf } from './network-peers.ts';
import { parameterFaults } from './parameters.ts';
import { pin } from './version.ts';

/** The agent alone takes about half of this. */
const MIN_MEMORY_LIMIT = '128Mi';
const MIN_STORAGE = '256Mi';
/** Half of what Kubernetes allows one object, which leaves room for others' annotations. */
const MAX_ANNOTATIONS_KIB = 128;

export type Verdict = { engine: Engine; pinned: Pinned } | { faults: string[] };

/** The API server would refuse these only when the pod is created, and by then its predecessor is gone. */
function resourceFaults(path: string, { resources, storage }: ComponentSpec): string[] {
  const { requests = {}, limits = {} } = resources ?? {};
  const faults = (['cpu', 'memory', 'ephemeral-storage'] as const).flatMap((name) => {
    const [request, limit] = [requests[name], limits[name]];
    if (request === undefined || limit === undefined || amountOf(request) <= amountOf(limit)) return [];
    return [
      `${path}.resources.requests.${name}: ${request} is above the limit. Write at most ${limit}, or raise the limit.`,
    ];
  });
  const tooSmall = (field: string, value: string | number | undefined, minimum: string): string[] =>
    value !== undefined && amountOf(value) < amountOf(minimum)
      ? [`${path}.${field}: ${value} is too small to run on. Write at least ${minimum}, with its unit.`]
      : [];
  return [
    ...faults,
    ...tooSmall('resources.limits.memory', limits.memory, MIN_MEMORY_LIMIT),
    ...tooSmall('storage.size', storage?.size, MIN_STORAGE),
    ...tooSmall('storage.autoGrow.limit', storage?.autoGrow?.limit, MIN_STORAGE),
  ];
}

function annotationFaults(path: string, spec: ComponentSpec): string[] {
  return (['podMetadata', 'service'] as const).flatMap((field) => {
    const kib = Math.ceil(
      Buffer.byteLength(
        Object.entries(spec[field]?.annotations ?? {})
          .flat()
          .join(''),
      ) / 1024,
    );
    if (kib <= MAX_ANNOTATIONS_KIB) return [];
    return [`${path}.${field}.annotations: they take ${kib} KiB. Shorten them to ${MAX_ANNOTATIONS_KIB} KiB in all.`];
  });
}

function drivingFaults(path: string, { durability, failover }: ComponentSpec, component: EngineComponent): string[] {
  const { durabilities, isElectedByBaton } = traitsOf(component);
  const faults: string[] = [];
  if (durability !== undefined && !durabilities.includes(durability)) {
    const instead = durabilities.length > 0 ? `, or write ${listOf(durabilities, 'or')}` : '';
    faults.push(`${path}.durability: this engine does not offer ${durability}. Remove it${instead}.`);
  }
  if (failover?.mode === 'Manual' && !isElectedByBaton)
    faults.push(
      `${path}.failover.mode: Baton does not elect this engine's leader, and cannot hold it back. Remove it.`,
    );
  return faults;
}

function statefulnessFaults(path: string, spec: ComponentSpec, component: EngineComponent): string[] {
  const { replicas = 1, storage, update = {}, configFrom = [] } = spec;
  const { isStateless, actions, takesDocuments } = traitsOf(component);
  const surging = Object.keys(statelessUpdate).filter((field) => field in update);
  const byKind = isStateless
    ? [
        storage && 'storage: this component is stateless, and has no volumes. Remove it.',
        update.strategy && 'update.strategy: this component is stateless. Write maxSurge or maxUnavailable instead.',
      ]
    : [
        (replicas < 1 || replicas > MAX_REPLICAS) &&
          `replicas: write 1 to ${MAX_REPLICAS}. To run no members, set spec.stopped.`,
        ...surging.map((field) => `update.${field}: only a stateless component has it. Use update.strategy instead.`),
      ];
  return [
    ...byKind,
    update.drainDeadlineSeconds !== undefined &&
      !actions.includes('drain') &&
      'update.drainDeadlineSeconds: Baton does not drain this component. Remove it.',
    configFrom.length > 0 && !takesDocuments && 'configFrom: this engine takes no documents. Use parameters instead.',
  ].flatMap((fault) => (fault ? [`${path}.${fault}`] : []));
}

function retireFaults(path: string, { retire = [] }: ComponentSpec, set: string): string[] {
  const strangers = retire.filter((name) => !isMemberName(name, set));
  return strangers.map(
    (name) => `${path}.retire: "${name}" is no member. Write a pod's name, such as ${memberName(set, 1)}.`,
  );
}

function componentFaults(
  cluster: string,
  name: string,
  spec: ComponentSpec,
  offered: Record<string, EngineComponent>,
): string[] {
  const path = `spec.components.${name}`;
  const component = Object.hasOwn(offered, name) ? offered[name] : undefined;
  if (!component) return [`${path}: the Engine has no such component. Write ${listOf(Object.keys(offered), 'or')}.`];
  return [
    ...parameterFaults(`${path}.parameters`, spec.parameters ?? {}, component.parameters ?? {}, offered),
    ...resourceFaults(path, spec),
    ...annotationFaults(path, spec),
    ...drivingFaults(path, spec, component),
    ...statefulnessFaults(path, spec, component),
    ...retireFaults(path, spec, memberSetName(cluster, name)),
  ];
}

function tlsFaults({ spec: { tls } }: Cluster, { spec }: Engine): string[] {
  const isOffered = Object.values(spec.components).every((component) => traitsOf(component).tls);
  const isAskedFor = tls !== undefined && tls.mode !== 'Disabled';
  return isAskedFor && !isOffered
    ? ['spec.tls: Baton does not set TLS up for the clients of this engine. Remove it.']
    : [];
}

function bootstrapFaults({ spec: { bootstrap } }: Cluster, { spec }: Engine): string[] {
  const traits = Object.values(spec.components).map(traitsOf);
  if (bootstrap?.adopt && traits.filter(({ adoption }) => adoption).length !== 1)
    return ['spec.bootstrap.adopt: Baton cannot take the claims of this engine over. Remove it.'];
  if (bootstrap?.replicate && !traits.some(({ replicates }) => replicates))
    return ['spec.bootstrap.replicate: this engine follows no server outside Baton. Remove it.'];
  return [];
}

/** What the API server cannot check, because it takes the Engine or the Cluster's past. */
export function judge(cluster: Cluster, engines: Engine[]): Verdict {
  const { spec } = cluster;
  const engine = engines.find(({ metadata }) => metadata.name === spec.engine);
  if (!engine) {
    const names = engines.map(({ metadata }) => metadata.name).toSorted();
    const instead = names.length > 0 ? `, or delete this Cluster and create it with ${listOf(names, 'or')}` : '';
    return { faults: [`spec.engine: there is no Engine named "${spec.engine}". Install it${instead}.`] };
  }
  const pinned = pin(cluster, engine);
  const faults = [
    ...(typeof pinned === 'string' ? [pinned] : backupFaults(cluster, pinned)),
    ...identityFaults(cluster, engine),
    ...[windowFault(spec.maintenanceWindow) ?? []].flat(),
    ...tlsFaults(cluster, engine),
    ...bootstrapFaults(cluster, engine),
    ...contentsFaults(cluster, engine),
    ...peersOf(cluster).faults,
    ...Object.entries(spec.components ?? {}).flatMap(([name, component]) =>
      componentFaults(cluster.metadata.name, name, component, engine.spec.components),
    ),
  ];
  return typeof pinned === 'string' || faults.length > 0 ? { faults } : { engine, pinned };
}
