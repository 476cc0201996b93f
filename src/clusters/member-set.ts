import type { Cluster, ComponentSpec, Pinned } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import type { Engine, Parameter, Runtime } from '../api/engine.ts';
import type { MemberSet, MemberSetSpec } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, applicationSecretName, LABEL, MANAGER, memberSetName, serviceAccountName } from '../api/names.ts';
import { DEFAULT_REPLICAS } from '../api/replication.ts';
import { digestOf } from '../base/json.ts';
import { defaultSpread, restrictedTo } from '../control/pod-defaults.ts';
import type { PodSpec } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import { textOf } from './parameters.ts';

const DEFAULT_STORAGE = '10Gi';

export interface Component {
  cluster: Cluster;
  name: string;
  version: string;
  image: string;
  runtime: Runtime;
  catalogue: Record<string, Parameter>;
  /** Whether it depends on another component, or another on it. Such tiers share a Service and a Secret. */
  isTier: boolean;
  /** The components that depend on it, whether or not the Cluster lists them. */
  dependents: string[];
}

export function componentsOf(
  cluster: Cluster,
  engine: Engine | undefined,
  { version, image, components }: Pinned,
): Component[] {
  return Object.entries(components).map(([name, runtime]) => {
    const catalogue = engine?.spec.components[name]?.parameters ?? {};
    const dependents = Object.keys(components).filter((other) => components[other]?.dependsOn === name);
    const isTier = runtime.dependsOn !== undefined || dependents.length > 0;
    return { cluster, name, version, image, runtime, catalogue, isTier, dependents };
  });
}

/** A component that depends on another runs only where the Cluster lists it. */
export const isAskedFor = ({ cluster, name, runtime }: Component): boolean =>
  runtime.dependsOn === undefined || cluster.spec.components?.[name] !== undefined;

/** An Engine that gains a tier later renames nothing. */
export function sharedNameOf({ metadata, spec, status }: Cluster): string | undefined {
  if (status?.pinned) return status.entry;
  return memberSetName(metadata.name, spec.engine.replaceAll('.', '-')).slice(0, 63).replace(/-+$/, '');
}

/** The Service that the application's Secret points to, and is named after. */
export function entryNameOf({ cluster, name, runtime, isTier }: Component): string {
  return (
    (isTier ? sharedNameOf(cluster) : undefined) ?? memberSetName(cluster.metadata.name, runtime.dependsOn ?? name)
  );
}

export function labelsOf({ cluster, name }: Component): Record<string, string> {
  return {
    [LABEL.cluster]: cluster.metadata.name,
    [LABEL.component]: name,
    [LABEL.name]: cluster.spec.engine,
    [LABEL.instance]: cluster.metadata.name,
    [LABEL.appComponent]: name,
    [LABEL.managedBy]: MANAGER,
  };
}

/** This is hashed into the revision: any change to what it gives restarts every member of every Cluster. */
function podSpecOf(
  { cluster, image, runtime }: Component,
  set: string,
  { resources, scheduling }: ComponentSpec,
): PodSpec {
  const { user, command, sizedAtStart } = runtime;
  const { identity } = cluster.spec;
  // A cloud reads the account's annotations only when a pod is made.
  const env = identity ? [...(runtime.env ?? []), { name: 'BATON_IDENTITY', value: digestOf(identity) }] : runtime.env;
  const resizePolicy =
    sizedAtStart &&
    [...new Set(sizedAtStart)].map((resourceName) => ({ resourceName, restartPolicy: 'RestartContainer' }));
  return {
    topologySpreadConstraints: defaultSpread(set, traitsOf(runtime).isStateless),
    ...scheduling,
    ...(identity && { serviceAccountName: serviceAccountName(cluster.metadata.name) }),
    securityContext: restrictedTo(user),
    containers: [{ name: 'engine', image, command, env, resources, resizePolicy }],
  };
}

/** A parameter that is already set stays in its class, so that editing the catalogue restarts nothing. */
function splitParameters(
  { catalogue, runtime }: Component,
  given: Record<string, unknown>,
  current: MemberSetSpec | undefined,
): Pick<MemberSetSpec, 'parameters' | 'startupParameters'> {
  const split = { parameters: {} as Record<string, string>, startupParameters: {} as Record<string, string> };
  for (const [name, value] of Object.entries(given)) {
    const parameter = catalogue[name] ?? { type: 'string' };
    const text = textOf(value, parameter);
    const needsRestart =
      !traitsOf(runtime).reloadsParameters ||
      current?.startupParameters?.[name] === text ||
      (current?.parameters?.[name] !== text && parameter.restart);
    split[needsRestart ? 'startupParameters' : 'parameters'][name] = text;
  }
  return split;
}

/** A parent's certificate names its dependents from the start, since some engines take a new one only by a restart. */
function tlsOf(component: Component): MemberSetSpec['tls'] {
  const { cluster, runtime, dependents } = component;
  const { tls } = cluster.spec;
  if (!traitsOf(runtime).tls) return undefined;
  if (runtime.dependsOn !== undefined) return tls && { mode: tls.mode };
  const services = dependents.map((name) => memberSetName(cluster.metadata.name, name));
  return services.length > 0 ? { ...tls, services: [entryNameOf(component), ...services] } : tls;
}

function contentsOf({ cluster, runtime }: Component): MemberSetSpec['contents'] {
  const { roles, databases } = cluster.spec;
  return traitsOf(runtime).hasContents && (roles ?? databases) ? { roles, databases } : undefined;
}

function backupOf({ cluster, runtime, version: engineVersion }: Component): MemberSetSpec['backup'] {
  const { backup } = cluster.spec;
  return backup && traitsOf(runtime).backups && { ...backup, engineVersion };
}

/** Each way goes to the component that can take it. */
function bootstrapOf({ cluster, runtime, version: engineVersion }: Component): MemberSetSpec['bootstrap'] {
  const { recovery, adopt, replicate } = cluster.spec.bootstrap ?? {};
  const { backups, adoption, replicates } = traitsOf(runtime);
  if (recovery && backups) return { recovery: { ...recovery, engineVersion } };
  if (adopt && adoption) return { adopt };
  return replicate && replicates ? { replicate } : undefined;
}

/** A size that the spec leaves out is an autoscaler's, unless it is the zero that removing the component gave it. */
function sizeOf({ cluster, name }: Component, current: MemberSet | undefined): number {
  const isEmptied = current?.metadata.annotations?.[ANNOTATION.replicas] === '0';
  return isEmptied ? DEFAULT_REPLICAS : (current?.spec.replicas ?? cluster.status?.sizes?.[name] ?? DEFAULT_REPLICAS);
}

/** One that is no longer listed keeps its settings, so that its members drain as they were told to. */
function renderEmptied({ cluster }: Component, current: MemberSet): MemberSet {
  const { paused, stopped } = cluster.spec;
  const annotations = {
    ...current.metadata.annotations,
    [ANNOTATION.generation]: String(cluster.metadata.generation),
    [ANNOTATION.replicas]: '0',
  };
  return {
    ...current,
    metadata: { ...current.metadata, annotations },
    spec: { ...current.spec, replicas: 0, paused, stopped },
  };
}

export function renderMemberSet(component: Component, current: MemberSet | undefined): MemberSet {
  if (current && !isAskedFor(component)) return renderEmptied(component, current);
  const { cluster, runtime } = component;
  const spec = cluster.spec.components?.[component.name] ?? {};
  const { dependsOn } = runtime;
  const inherited = dependsOn === undefined ? undefined : cluster.spec.components?.[dependsOn]?.configFrom;
  const name = memberSetName(cluster.metadata.name, component.name);
  const { paused, stopped, retention: { whenScaled } = {} } = cluster.spec;
  const { [ANNOTATION.replicas]: _, ...annotations } = current?.metadata.annotations ?? {};
  const { size = DEFAULT_STORAGE, storageClassName, ...care } = spec.storage ?? {};
  return {
    apiVersion: memberSets.apiVersion,
    kind: memberSets.kind,
    metadata: {
      ...current?.metadata,
      name,
      namespace: cluster.metadata.namespace,
      labels: { ...current?.metadata.labels, ...labelsOf(component) },
      annotations: {
        ...annotations,
        [ANNOTATION.generation]: String(cluster.metadata.generation),
        ...(spec.replicas !== undefined && { [ANNOTATION.replicas]: String(spec.replicas) }),
      },
      ownerReferences: [controllerReference(cluster)],
    },
    spec: {
      driver: runtime.driver,
      roles: runtime.roles,
      actions: runtime.actions,
      stateless: runtime.stateless,
      dependsOn: dependsOn && memberSetName(cluster.metadata.name, dependsOn),
      version: component.isTier ? component.version : undefined,
      retire: spec.retire,
      replicas: spec.replicas ?? sizeOf(component, current),
      template: { metadata: spec.podMetadata, spec: podSpecOf(component, name, spec) },
      volumeClaimTemplates: traitsOf(runtime).isStateless
        ? undefined
        : [{ metadata: { name: 'data' }, spec: { storageClassName, resources: { requests: { storage: size } } } }],
      storage: Object.keys(care).length > 0 ? care : undefined,
      port: runtime.port,
      service: spec.service,
      ...splitParameters(component, spec.parameters ?? {}, current?.spec),
      configFrom:
        inherited && traitsOf(runtime).takesDocuments ? [...inherited, ...(spec.configFrom ?? [])] : spec.configFrom,
      restartedAt: cluster.spec.restartedAt,
      credentials: { secretName: applicationSecretName(entryNameOf(component)) },
      tls: tlsOf(component),
      contents: contentsOf(component),
      backup: backupOf(component),
      bootstrap: bootstrapOf(component),
      durability: spec.durability,
      failover: spec.failover,
      update: spec.update,
      maintenanceWindow: cluster.spec.maintenanceWindow,
      // The Cluster alone carries out whenDeleted, so that deleting only its MemberSet loses nothing.
      retention: whenScaled && { whenScaled },
      paused,
      stopped,
    },
  };
}
