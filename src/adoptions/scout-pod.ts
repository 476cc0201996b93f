import type { Adoptee } from '../api/bootstrap.ts';
import { driverOf } from '../api/drivers.ts';
import { ANNOTATION, LABEL } from '../api/names.ts';
import { digestOf } from '../base/json.ts';
import type { Container, Pod, PodSpec } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import type { Installation } from '../members/installation.ts';
import { installed } from '../members/installation.ts';
import { AGENT, asVariable, engineOf, installerOf, RESTRICTED } from '../members/pod.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { PATH } from '../protocol/pod-layout.ts';
import type { ScoutErrand } from '../protocol/scouting.ts';
import { SCOUT_ENV } from '../protocol/scouting.ts';

/** It has to fit beside the old pod, on that very node. */
const RESOURCES = { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '1', memory: '384Mi' } };
const DEADLINE_SECONDS = 600;

export interface Scouted {
  adoptee: Adoptee;
  old: Pod | undefined;
  user: number;
}

export const checkAskedOf = ({ root }: Snapshot): string | undefined =>
  root?.metadata.annotations?.[ANNOTATION.checkAgain]?.slice(0, 63);

function fromSecret(name: string, secret: string | undefined, key: string): NonNullable<Container['env']> {
  return secret === undefined ? [] : [{ name, valueFrom: { secretKeyRef: { name: secret, key, optional: true } } }];
}

function placementOf({ nodeSelector, affinity, tolerations }: PodSpec, old: Pod | undefined): Partial<PodSpec> {
  if (old) return { nodeName: old.spec.nodeName, tolerations: old.spec.tolerations };
  return { nodeSelector, affinity: affinity?.nodeAffinity && { nodeAffinity: affinity.nodeAffinity }, tolerations };
}

/** It has no fsGroup, for which the kubelet would change the files, and none of the labels that a Service selects. */
export function renderScout(snapshot: Snapshot, { adoptee, old, user }: Scouted, installation: Installation): Pod {
  const { set, policy, credentials, watchedSecret } = snapshot;
  const { template, bootstrap, startupParameters, parameters } = set.spec;
  const { image, imagePullPolicy, command = [], env = [] } = engineOf(template.spec);
  const login = bootstrap?.adopt?.secretName;
  const group = old?.spec.securityContext?.fsGroup;
  const errand: ScoutErrand = {
    driver: driverOf(set.spec),
    server: adoptee.pod && { host: adoptee.pod.address, port: policy.port ?? 0 },
    parameters: { ...parameters, ...startupParameters },
  };
  const scout: Container = {
    name: 'scout',
    image,
    imagePullPolicy,
    command: [...AGENT, 'scout', ...command],
    env: [
      ...env,
      { name: 'NODE_OPTIONS', value: '' },
      { name: SCOUT_ENV.errand, value: asVariable(errand) },
      ...fromSecret(SCOUT_ENV.username, login, 'username'),
      ...fromSecret(SCOUT_ENV.password, login, 'password'),
      ...fromSecret(SCOUT_ENV.applicationPassword, credentials?.metadata.name, 'password'),
    ],
    resources: RESOURCES,
    securityContext: RESTRICTED,
    volumeMounts: [
      { name: 'data', mountPath: PATH.data, readOnly: true },
      { name: 'baton-programs', mountPath: PATH.programs },
      { name: 'baton-tmp', mountPath: '/tmp' },
    ],
  };
  const spec: PodSpec = {
    ...placementOf(template.spec, old),
    imagePullSecrets: template.spec.imagePullSecrets,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    restartPolicy: 'Never',
    activeDeadlineSeconds: DEADLINE_SECONDS,
    terminationGracePeriodSeconds: 1,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: user,
      seLinuxOptions: old?.spec.securityContext?.seLinuxOptions,
      supplementalGroups: group && !installation.assignsUsers ? [group] : undefined,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    initContainers: [installerOf(installation, RESOURCES)],
    containers: [scout],
    volumes: [
      { name: 'data', persistentVolumeClaim: { claimName: adoptee.claims[0]?.name ?? '', readOnly: true } },
      { name: 'baton-programs', emptyDir: {} },
      { name: 'baton-tmp', emptyDir: {} },
    ],
  };
  const versions = [credentials, watchedSecret(login ?? '')].map((secret) => secret?.metadata.resourceVersion);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${adoptee.name}-scout-${user}`,
      namespace: set.metadata.namespace,
      labels: { [LABEL.scout]: set.metadata.name },
      annotations: { [ANNOTATION.digest]: digestOf([spec, adoptee.pod, versions, checkAskedOf(snapshot)]) },
      ownerReferences: [controllerReference(set)],
    },
    spec: installed(spec, installation),
  };
}
