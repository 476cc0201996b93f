import { driverOf } from '../api/drivers.ts';
import type { MemberSet, RevisionInputs } from '../api/member-set.ts';
import { ANNOTATION, keyringName, LABEL, membersServiceName, serviceHost } from '../api/names.ts';
import { DEFAULT_TLS_MODE } from '../api/tls.ts';
import { digestOf } from '../base/json.ts';
import { givenMetadata } from '../control/metadata.ts';
import type { Claim, Container, Pod, PodSpec } from '../kube/objects.ts';
import {
  actionSocket,
  AGENT_COMMAND,
  CONTROL_PORT,
  ENV,
  INIT_COMMAND,
  KEYRING_FILE,
  PATH,
  READY_PATH,
  STATUS_PORT,
  TERMINATION_GRACE_SECONDS,
} from '../protocol/pod-layout.ts';
import { dataDirectoryOf, volumeOf } from './claims.ts';
import { engineAmong } from './engine-container.ts';
import type { Installation } from './installation.ts';
import { installed } from './installation.ts';
import { ownedMetadata } from './labels.ts';
import { isTied, spreadFor } from './placement.ts';
import { policyOf } from './policy.ts';
import { revisionInputsOf, revisionOf } from './revision.ts';
import { keyringOwnerOf } from './tiers/relatives.ts';

export interface PodInputs {
  set: MemberSet;
  member: string;
  claims: Claim[];
  inputs: RevisionInputs;
  installation: Installation;
}

export const RESTRICTED = {
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { drop: ['ALL'] },
};

export const AGENT = [...INIT_COMMAND, ...AGENT_COMMAND];

const SCRATCH = [
  { name: 'baton-programs', mountPath: PATH.programs, emptyDir: {} },
  { name: 'baton-run', mountPath: PATH.run, emptyDir: { medium: 'Memory' } },
  { name: 'baton-shm', mountPath: '/dev/shm', emptyDir: { medium: 'Memory' } },
  { name: 'baton-tmp', mountPath: '/tmp', emptyDir: {} },
];

/** Stands in for the first claim, in a set that has none. */
const EPHEMERAL_DATA = 'baton-data';
/** Without some group, a user other than root could read neither the keyring nor a new volume. */
const SHARED_GROUP = 65532;

/** Kubernetes would expand $(NAME) in a value, and JSON has another way to write the dollar. */
export const asVariable = (value: object): string => JSON.stringify(value).replaceAll('$', '\\u0024');

export const engineOf = ({ containers }: PodSpec): Container => engineAmong(containers) ?? { name: 'engine' };

/** Copies the agent into the volume baton-programs. */
export const installerOf = ({ agentImage }: Installation, resources: Container['resources']): Container => ({
  name: 'baton-install',
  image: agentImage,
  args: [`${PATH.programs}/agent.cjs`, 'install', '/target'],
  resources,
  securityContext: RESTRICTED,
  volumeMounts: [{ name: 'baton-programs', mountPath: '/target' }],
});

function environment({ set, member, claims: [claim], inputs }: PodInputs): NonNullable<Container['env']> {
  const { name, namespace = '' } = set.metadata;
  const { dependsOn } = set.spec;
  const adopted = claim?.metadata.annotations?.[ANNOTATION.adopted];
  return [
    { name: ENV.member, value: member },
    { name: ENV.domain, value: serviceHost(membersServiceName(name), namespace) },
    ...(dependsOn ? [{ name: ENV.parentDomain, value: serviceHost(membersServiceName(dependsOn), namespace) }] : []),
    { name: ENV.address, valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
    { name: ENV.podUid, valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
    { name: ENV.driver, value: driverOf(set.spec) },
    { name: ENV.port, value: String(policyOf(set).port ?? 0) },
    { name: ENV.tlsMode, value: revisionInputsOf(inputs).tlsMode ?? DEFAULT_TLS_MODE },
    { name: ENV.dataDirectory, value: claim?.metadata.annotations?.[ANNOTATION.dataDirectory] ?? dataDirectoryOf(set) },
    ...(claim ? [{ name: ENV.claim, value: claim.metadata.name }] : []),
    ...(adopted === undefined ? [] : [{ name: ENV.adopted, value: adopted }]),
    { name: ENV.startupParameters, value: asVariable(inputs.startupParameters ?? {}) },
    { name: ENV.actionImages, value: revisionInputsOf(inputs).actionImages?.join(' ') ?? '' },
    { name: 'NODE_OPTIONS', value: '' },
  ];
}

/** What the engine's container shares with those of its actions. Baton's variables come first, so others can use them. */
function surroundings(engine: Container, pod: PodInputs): Partial<Container> {
  const {
    set,
    claims: [claim],
  } = pod;
  const given = engine.volumeMounts ?? [];
  const mounts = [
    { name: claim ? volumeOf(claim) : EPHEMERAL_DATA, mountPath: PATH.data },
    { name: 'baton-keyring', mountPath: PATH.mountedKeyring, readOnly: true },
    ...(set.spec.credentials ? [{ name: 'baton-credentials', mountPath: PATH.credentials, readOnly: true }] : []),
    ...SCRATCH.map(({ name, mountPath }) => ({ name, mountPath })),
  ];
  return {
    securityContext: engine.securityContext ?? RESTRICTED,
    terminationMessagePolicy: engine.terminationMessagePolicy ?? 'FallbackToLogsOnError',
    env: [...environment(pod), ...(engine.env ?? [])],
    envFrom: engine.envFrom,
    volumeMounts: [
      ...given,
      ...mounts.filter(({ mountPath }) => !given.some((mount) => mount.mountPath === mountPath)),
    ],
  };
}

function underAgent(engine: Container, pod: PodInputs): Container {
  const { port } = policyOf(pod.set);
  const given = engine.ports ?? [];
  const isDeclared =
    port === undefined || given.some(({ name, containerPort }) => containerPort === port || name === 'engine');
  return {
    ...engine,
    ...surroundings(engine, pod),
    command: [...AGENT, 'run', ...(engine.command ?? [])],
    ports: [
      ...given,
      ...(isDeclared ? [] : [{ name: 'engine', containerPort: port }]),
      { name: 'baton-control', containerPort: CONTROL_PORT },
      { name: 'baton-status', containerPort: STATUS_PORT },
    ],
    readinessProbe: {
      httpGet: { path: READY_PATH, port: STATUS_PORT },
      periodSeconds: 1,
      timeoutSeconds: 3,
      failureThreshold: 3,
    },
  };
}

/** As a sidecar it starts before the engine and stops after it, so a leader can still hand over. */
function actionRunner(image: string, engine: Container, pod: PodInputs): Container {
  const digest = digestOf(image);
  const command = [...AGENT, 'serve-actions', actionSocket(digest)];
  return { name: `baton-actions-${digest}`, image, command, restartPolicy: 'Always', ...surroundings(engine, pod) };
}

function volumes({ set, claims }: PodInputs): NonNullable<PodSpec['volumes']> {
  // The keyring also holds the operator's key and the authority's, which no pod may have.
  const items = Object.values(KEYRING_FILE).map((file) => ({ key: file, path: file }));
  const { credentials } = set.spec;
  return [
    ...claims.map((claim) => ({ name: volumeOf(claim), persistentVolumeClaim: { claimName: claim.metadata.name } })),
    ...(claims.length === 0 ? [{ name: EPHEMERAL_DATA, emptyDir: {} }] : []),
    { name: 'baton-keyring', secret: { secretName: keyringName(keyringOwnerOf(set)), items, defaultMode: 0o440 } },
    ...(credentials
      ? [{ name: 'baton-credentials', secret: { ...credentials, optional: true, defaultMode: 0o440 } }]
      : []),
    ...SCRATCH.map(({ name, emptyDir }) => ({ name, emptyDir })),
  ];
}

export function renderPod(pod: PodInputs): Pod {
  const { set, member, claims, inputs, installation } = pod;
  const { spec } = inputs.template;
  const engine = engineOf(spec);
  const user = claims[0]?.metadata.annotations?.[ANNOTATION.user];
  const given = givenMetadata(set.spec.template.metadata);
  const owned = ownedMetadata(set, member, {
    [LABEL.member]: member,
    [LABEL.revision]: revisionOf(inputs),
    ...(inputs.version !== undefined && { [LABEL.version]: inputs.version }),
  });
  // With the engine's resources it changes neither the new pod's size nor its quality of service.
  // It cannot be resized, so the node reserves at least this much for as long as the pod lives.
  const installer = installerOf(installation, engine.resources);
  const runners = revisionInputsOf(inputs).actionImages?.map((image) => actionRunner(image, engine, pod)) ?? [];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...owned,
      labels: { ...given.labels, ...owned.labels },
      annotations: {
        'kubectl.kubernetes.io/default-container': 'engine',
        ...given.annotations,
        ...(isTied(claims[0]) && { [ANNOTATION.tied]: 'true' }),
        ...(engine.resources && { [ANNOTATION.resources]: JSON.stringify(engine.resources) }),
        [ANNOTATION.agentImage]: installation.agentImage,
        [ANNOTATION.generation]: String(set.metadata.generation),
      },
    },
    spec: installed(
      {
        automountServiceAccountToken: false,
        enableServiceLinks: false,
        terminationGracePeriodSeconds: TERMINATION_GRACE_SECONDS,
        ...spec,
        topologySpreadConstraints: spreadFor(claims[0], spec),
        hostname: member,
        subdomain: membersServiceName(set.metadata.name),
        restartPolicy: 'Always',
        securityContext: {
          fsGroup: SHARED_GROUP,
          ...spec.securityContext,
          ...(user !== undefined && { runAsUser: Number(user) }),
        },
        initContainers: [installer, ...(spec.initContainers ?? []), ...runners],
        containers: spec.containers.map((container) => (container === engine ? underAgent(engine, pod) : container)),
        volumes: [...(spec.volumes ?? []), ...volumes(pod)],
      },
      installation,
    ),
  };
}
