import type { Cluster, ComponentSpec, Pinned } from '../api/cluster.ts';
import { traitsOf } from '../api/drivers.ts';
import type { Engine, Parameter, Runtime } from '../api/engine.ts';
import type { MemberSet, MemberSetSpec } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, applicationSecretName, LABEL, MANAGER, memberSetName } from '../api/names.ts';
import { DEFAULT_REPLICAS } from '../api/replication.ts';
import type { PodSpec } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import { textOf } from './parameters.ts';

const DEFAULT_STORAGE = '10Gi';

export interface Component {
  cluster: Cluster;
  name: string;
  image: string;
  runtime: Runtime;
  catalogue: Record<string, Parameter>;
}

export function componentsOf(cluster: Cluster, engine: Engine, { image, components }: Pinned): Component[] {
  return Object.entries(components).map(([name, runtime]) => {
    const catalogue = engine.spec.components[name]?.parameters ?? {};
    return { cluster, name, image, runtime, catalogue };
  });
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

function defaultSpread(set: string): PodSpec['topologySpreadConstraints'] {
  const over = { maxSkew: 1, labelSelector: { matchLabels: { [LABEL.memberSet]: set } } };
  return [
    { ...over, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule', nodeTaintsPolicy: 'Honor' },
    { ...over, topologyKey: 'topology.kubernetes.io/zone', whenUnsatisfiable: 'ScheduleAnyway' },
  ];
}

/** This is hashed into the revision: any change to what it gives restarts every member of every Cluster. */
function podSpecOf({ image, runtime }: Component, set: string, { resources, scheduling }: ComponentSpec): PodSpec {
  const { user, command, env, sizedAtStart } = runtime;
  const resizePolicy =
    sizedAtStart &&
    [...new Set(sizedAtStart)].map((resourceName) => ({ resourceName, restartPolicy: 'RestartContainer' }));
  return {
    topologySpreadConstraints: defaultSpread(set),
    ...scheduling,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: user,
      runAsGroup: user,
      fsGroup: user,
      fsGroupChangePolicy: 'OnRootMismatch',
      seccompProfile: { type: 'RuntimeDefault' },
    },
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

export function renderMemberSet(component: Component, current: MemberSet | undefined): MemberSet {
  const { cluster, runtime } = component;
  const spec = cluster.spec.components?.[component.name] ?? {};
  const name = memberSetName(cluster.metadata.name, component.name);
  const { paused, stopped, retention: { whenScaled } = {} } = cluster.spec;
  const { [ANNOTATION.replicas]: _, ...annotations } = current?.metadata.annotations ?? {};
  const { size = DEFAULT_STORAGE, storageClassName } = spec.storage ?? {};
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
      retire: spec.retire,
      replicas: spec.replicas ?? current?.spec.replicas ?? cluster.status?.sizes?.[component.name] ?? DEFAULT_REPLICAS,
      template: { metadata: spec.podMetadata, spec: podSpecOf(component, name, spec) },
      volumeClaimTemplates: [
        { metadata: { name: 'data' }, spec: { storageClassName, resources: { requests: { storage: size } } } },
      ],
      port: runtime.port,
      service: spec.service,
      ...splitParameters(component, spec.parameters ?? {}, current?.spec),
      restartedAt: cluster.spec.restartedAt,
      credentials: { secretName: applicationSecretName(name) },
      durability: spec.durability,
      failover: spec.failover,
      update: spec.update,
      // The Cluster alone carries out whenDeleted, so that deleting only its MemberSet loses nothing.
      retention: whenScaled && { whenScaled },
      paused,
      stopped,
    },
  };
}
