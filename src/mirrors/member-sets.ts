/** An RbdMirror's two sets. Their templates are hashed into revisions, so any change here restarts every daemon. */
import type { MemberSet, MemberSetSpec } from '../api/member-set.ts';
import { memberSets } from '../api/member-set.ts';
import { ANNOTATION, LABEL, MANAGER } from '../api/names.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { adminSetName, mirrorSetName } from '../api/rbd-mirror.ts';
import { defaultSpread, restrictedTo } from '../control/pod-defaults.ts';
import type { Container, ObjectMeta, PodSpec } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';
import type { CephAccess } from '../protocol/mirror.ts';
import { CEPH_CONF, idOf } from '../protocol/mirror.ts';

/** The user `ceph` of the official images. */
const CEPH_UID = 167;
/** These pods have no volume, so one on a lost node is soon given up. */
const LOST_NODE_SECONDS = 5;

/** Four of Ceph's commands and the agent. */
const ADMIN_RESOURCES = { requests: { cpu: '50m', memory: '128Mi' }, limits: { memory: '1Gi' } };

export const keySecretName = ({ metadata }: RbdMirror): string => `${mirrorSetName(metadata.name)}-key`;
export const ordersSecretName = ({ metadata }: RbdMirror): string => `${adminSetName(metadata.name)}-orders`;

/** With part of the UID, since several Kubernetes clusters may use one Ceph. */
export const userOf = ({ metadata }: RbdMirror): string =>
  `client.rbd-mirror.baton-${metadata.name}-${metadata.uid?.slice(0, 8)}`;

export function ownedBy(mirror: RbdMirror, name: string, labels: Record<string, string>): ObjectMeta {
  const { metadata } = mirror;
  return {
    name,
    namespace: metadata.namespace,
    labels: { [LABEL.mirror]: metadata.name, [LABEL.managedBy]: MANAGER, ...labels },
    ownerReferences: [controllerReference(mirror)],
  };
}

function podSpecOf(scheduling: RbdMirror['spec']['scheduling'], username: string, engine: Partial<Container>): PodSpec {
  const { tolerations = [] } = scheduling ?? {};
  const impatient = ['node.kubernetes.io/unreachable', 'node.kubernetes.io/not-ready']
    .filter(
      (key) =>
        !tolerations.some((given) => (given.key ?? key) === key && (given.effect ?? 'NoExecute') === 'NoExecute'),
    )
    .map((key) => ({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: LOST_NODE_SECONDS }) as const);
  const env = [
    { name: 'CEPH_CONF', value: CEPH_CONF },
    { name: 'CEPH_ARGS', value: `--name=${username}` },
    // Ceph bars a dead client by its address and process id, which the next pod may have too.
    { name: 'CEPH_USE_RANDOM_NONCE', value: 'true' },
  ];
  return {
    ...scheduling,
    tolerations: [...tolerations, ...impatient],
    securityContext: restrictedTo(CEPH_UID),
    containers: [{ name: 'engine', command: ['rbd-mirror'], env, ...engine }],
  };
}

function renderSet(mirror: RbdMirror, name: string, component: string, spec: MemberSetSpec): MemberSet {
  const labels = {
    [LABEL.component]: component,
    [LABEL.name]: 'rbd-mirror',
    [LABEL.instance]: mirror.metadata.name,
    [LABEL.appComponent]: component,
  };
  const annotations = {
    [ANNOTATION.generation]: String(mirror.metadata.generation),
    [ANNOTATION.replicas]: String(spec.replicas),
  };
  return {
    apiVersion: memberSets.apiVersion,
    kind: memberSets.kind,
    metadata: { ...ownedBy(mirror, name, labels), annotations },
    spec: { ...spec, retention: { whenDeleted: 'Delete' } },
  };
}

export function renderDaemons(mirror: RbdMirror, image: string, { monHost }: CephAccess, key: string): MemberSet {
  const { count = 1, resources, scheduling, podMetadata } = mirror.spec;
  const [name, username] = [mirrorSetName(mirror.metadata.name), userOf(mirror)];
  const spread = { topologySpreadConstraints: defaultSpread(name, true), ...scheduling };
  return renderSet(mirror, name, 'mirror', {
    driver: 'rbd-mirror',
    replicas: count,
    template: { metadata: podMetadata, spec: podSpecOf(spread, username, { image, resources }) },
    startupParameters: { monHost, username, keyId: idOf(key) },
    credentials: { secretName: keySecretName(mirror) },
    // Several stand in for each other, and may have no node to surge onto.
    update: count > 1 ? { maxSurge: 0, maxUnavailable: 1 } : { maxSurge: 1 },
  });
}

/** It goes where the daemons may, since that is where Ceph can be reached, but takes no part in their spread. */
export function renderAdmin(mirror: RbdMirror, image: string, { username }: CephAccess): MemberSet {
  const { topologySpreadConstraints: _, affinity, ...scheduling } = mirror.spec.scheduling ?? {};
  const placement = { ...scheduling, affinity: affinity?.nodeAffinity && { nodeAffinity: affinity.nodeAffinity } };
  const spec = podSpecOf(placement, username, { image, resources: ADMIN_RESOURCES });
  return renderSet(mirror, adminSetName(mirror.metadata.name), 'admin', {
    driver: 'rbd-admin',
    replicas: 1,
    template: { metadata: mirror.spec.podMetadata, spec },
    configFrom: [{ secretRef: { name: ordersSecretName(mirror) } }],
    update: { maxSurge: 1 },
  });
}

export const keyIdOf = (daemons: MemberSet | undefined): string | undefined => daemons?.spec.startupParameters?.keyId;
