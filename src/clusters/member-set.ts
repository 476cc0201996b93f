import type { ComponentSpec } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import type { MemberSet, MemberSetSpec } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, applicationSecretName, memberSetName, serviceAccountName } from '../api/names.ts';
import { DEFAULT_REPLICAS } from '../api/replication.ts';
import { digestOf } from '../base/json.ts';
import { defaultSpread, restrictedTo } from '../control/pod-defaults.ts';
import type { PodSpec } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import type { Component } from './component.ts';
import { entryNameOf, isAskedFor, labelsOf } from './component.ts';
import { textOf } from './parameters.ts';

const DEFAULT_STORAGE = '10Gi';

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
