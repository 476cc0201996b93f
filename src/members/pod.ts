import type { MemberSet, RevisionInputs } from '../api/member-set.ts';
import { ANNOTATION, keyringName, LABEL, membersServiceName } from '../api/names.ts';
import type { Claim, Container, Pod, PodSpec } from '../kube/objects.ts';
import {
  CONTROL_PORT,
  ENV,
  KEYRING_FILE,
  PATH,
  READY_PATH,
  STATUS_PORT,
  TERMINATION_GRACE_SECONDS,
} from '../protocol/pod-layout.ts';
import { ownedMetadata } from './labels.ts';
import { revisionOf } from './revision.ts';

export interface PodInputs {
  set: MemberSet;
  member: string;
  claim: Claim;
  inputs: RevisionInputs;
  /** The operator's own image, which holds the agent. It is no part of the revision. */
  agentImage: string;
}

const RESTRICTED = { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } };

/** Node runs through its own loader, so the engine's image needs no C library that suits it. */
const AGENT = [
  [`${PATH.programs}/init`, '--'],
  [`${PATH.programs}/lib/ld.so`, '--library-path', `${PATH.programs}/lib`],
  [`${PATH.programs}/node`, '--max-semi-space-size=1', '--v8-pool-size=1', `${PATH.programs}/agent.cjs`],
].flat();

const SCRATCH = [
  { name: 'baton-programs', mountPath: PATH.programs, emptyDir: {} },
  { name: 'baton-run', mountPath: PATH.run, emptyDir: { medium: 'Memory' } },
  { name: 'baton-shm', mountPath: '/dev/shm', emptyDir: { medium: 'Memory' } },
  { name: 'baton-tmp', mountPath: '/tmp', emptyDir: {} },
];

function environment({ set, member, claim, inputs }: PodInputs): NonNullable<Container['env']> {
  // Kubernetes would expand $(NAME) in a value, and JSON has another way to write the dollar.
  const startupParameters = JSON.stringify(inputs.startupParameters ?? {}).replaceAll('$', '\\u0024');
  return [
    { name: ENV.member, value: member },
    { name: ENV.podUid, valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
    { name: ENV.driver, value: set.spec.driver },
    { name: ENV.port, value: String(set.spec.port) },
    { name: ENV.dataDirectory, value: claim.metadata.annotations?.[ANNOTATION.dataDirectory] ?? dataDirectoryOf(set) },
    { name: ENV.startupParameters, value: startupParameters },
    { name: 'NODE_OPTIONS', value: '' },
  ];
}

export const dataDirectoryOf = (set: MemberSet): string => `${PATH.data}/${set.spec.driver}`;

function underAgent(engine: Container, pod: PodInputs): Container {
  return {
    securityContext: RESTRICTED,
    terminationMessagePolicy: 'FallbackToLogsOnError',
    ...engine,
    command: [...AGENT, 'run', ...(engine.command ?? [])],
    env: [...(engine.env ?? []), ...environment(pod)],
    ports: [
      ...(engine.ports ?? []),
      { name: 'engine', containerPort: pod.set.spec.port },
      { name: 'baton-control', containerPort: CONTROL_PORT },
      { name: 'baton-status', containerPort: STATUS_PORT },
    ],
    volumeMounts: [
      ...(engine.volumeMounts ?? []),
      { name: 'data', mountPath: PATH.data },
      { name: 'baton-keyring', mountPath: PATH.keyring, readOnly: true },
      ...SCRATCH.map(({ name, mountPath }) => ({ name, mountPath })),
    ],
    readinessProbe: {
      httpGet: { path: READY_PATH, port: STATUS_PORT },
      periodSeconds: 1,
      timeoutSeconds: 3,
      failureThreshold: 3,
    },
  };
}

function volumes({ set, claim }: PodInputs): NonNullable<PodSpec['volumes']> {
  // The keyring also holds the operator's key and the authority's, which no pod may have.
  const items = Object.values(KEYRING_FILE).map((file) => ({ key: file, path: file }));
  return [
    { name: 'data', persistentVolumeClaim: { claimName: claim.metadata.name } },
    { name: 'baton-keyring', secret: { secretName: keyringName(set.metadata.name), items, defaultMode: 0o440 } },
    ...SCRATCH.map(({ name, emptyDir }) => ({ name, emptyDir })),
  ];
}

export function renderPod(pod: PodInputs): Pod {
  const { set, member, claim, inputs, agentImage } = pod;
  const { spec } = inputs.template;
  const user = claim.metadata.annotations?.[ANNOTATION.user];
  const installer: Container = {
    name: 'baton-install',
    image: agentImage,
    args: [`${PATH.programs}/agent.cjs`, 'install', '/target'],
    // The same as the engine's, so that it changes neither the pod's size nor its quality of service.
    resources: spec.containers.find(({ name }) => name === 'engine')?.resources,
    securityContext: RESTRICTED,
    volumeMounts: [{ name: 'baton-programs', mountPath: '/target' }],
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...ownedMetadata(set, member, { [LABEL.member]: member, [LABEL.revision]: revisionOf(inputs) }),
      annotations: {
        [ANNOTATION.generation]: String(set.metadata.generation),
        'kubectl.kubernetes.io/default-container': 'engine',
      },
    },
    spec: {
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      terminationGracePeriodSeconds: TERMINATION_GRACE_SECONDS,
      ...spec,
      hostname: member,
      subdomain: membersServiceName(set.metadata.name),
      restartPolicy: 'Always',
      securityContext: { ...spec.securityContext, ...(user !== undefined && { runAsUser: Number(user) }) },
      initContainers: [installer, ...(spec.initContainers ?? [])],
      containers: spec.containers.map((container) =>
        container.name === 'engine' ? underAgent(container, pod) : container,
      ),
      volumes: [...(spec.volumes ?? []), ...volumes(pod)],
    },
  };
}
