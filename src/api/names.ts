export const LABEL = {
  cluster: 'baton.dev/cluster',
  mirror: 'baton.dev/rbd-mirror',
  component: 'baton.dev/component',
  memberSet: 'baton.dev/member-set',
  member: 'baton.dev/member',
  role: 'baton.dev/role',
  revision: 'baton.dev/revision',
  /** On a pod whose set has a `version`. */
  version: 'baton.dev/version',
  /** On a claim: the name of its template. */
  volume: 'baton.dev/volume',
  /** On a Backup that a schedule made. Baton deletes no other. */
  scheduled: 'baton.dev/scheduled',
  /** On a user's Secret: its owner's consent, and how Baton sees it change. */
  watch: 'baton.dev/watch',
  /** On a StatefulSet, claim or Service: the name of the Cluster or MemberSet that its owner lets take it over. */
  adopt: 'baton.dev/adopt',
  /** On a pod that reads a claim before an adoption: the name of the set. */
  scout: 'baton.dev/scout',
  name: 'app.kubernetes.io/name',
  instance: 'app.kubernetes.io/instance',
  appComponent: 'app.kubernetes.io/component',
  managedBy: 'app.kubernetes.io/managed-by',
} as const;

/** On a pod: that its role is one of several that this Service selects. */
export const serviceLabel = (service: string): string => `service.baton.dev/${service}`;

/** On a Cluster, or a MemberSet that has none: the dataset that this set has served. It outlasts a restore without status. */
export const datasetAnnotation = (set: string): string => `dataset.baton.dev/${set}`;

export const FINALIZER = 'baton.dev/retention';

export const ANNOTATION = {
  /** On a pod or a Service: the keys of the labels, a bar, and the keys of the annotations that the spec gave it. */
  given: 'baton.dev/given',
  /** On the leader Service: the epoch, or the roster's serial, that its selector was written for. */
  epoch: 'baton.dev/epoch',
  /** On a claim: where its member keeps the data, and as which user. */
  dataDirectory: 'baton.dev/data-directory',
  user: 'baton.dev/user',
  /** On a claim that Baton did not make: where the data was found, from its root. */
  adopted: 'baton.dev/adopted',
  /** On a Cluster, or a MemberSet that has none: any change has an adoption that is yet to begin checked again. */
  checkAgain: 'baton.dev/check-again',
  /** On a pod or a MemberSet: the generation of its owner that it was made from. */
  generation: 'baton.dev/generation',
  /** On a MemberSet: the size that its Cluster insists on. An edit of `replicas` then has no effect until it is undone. */
  replicas: 'baton.dev/replicas',
  /** On a pod: the engine's resources as its revision asks for them, and those that it is being resized to. In JSON. */
  resources: 'baton.dev/resources',
  resizing: 'baton.dev/resizing',
  /** On a pod: the revision that it could not be resized to. */
  resizeFailed: 'baton.dev/resize-failed',
  /** On a claim: a digest of the template that it was made from. */
  template: 'baton.dev/template',
  /** On one claim of a set: the dataset that it has held. */
  dataset: 'baton.dev/dataset',
  /** On a claim: the UID of a node that is newer than its local volume, and has that all the same. */
  foundOn: 'baton.dev/found-on',
  /** On an Operation that has ended. */
  ended: 'baton.dev/ended',
  /** On a keyring: a digest of all that it holds. On a scout: of all that it was given. */
  digest: 'baton.dev/digest',
  /** On a claim whose member was scaled away. */
  retired: 'baton.dev/retired',
  /** On a claim, and then on its pod: that the volume is where the default spread would forbid the pod. */
  tied: 'baton.dev/tied-to-volume',
  /** On the application's Secret: the UID of the Operation that last gave it a password. */
  rotatedBy: 'baton.dev/rotated-by',
  /** On a pod: the image that its agent is from, as the operator named it. */
  agentImage: 'baton.dev/agent-image',
  /** On a Secret that Baton generated. */
  format: 'baton.dev/format',
} as const;

export const MANAGER = 'baton';

/** Of the operator's Deployment, its ServiceAccount and its Lease, and its pods' label app.kubernetes.io/name. */
export const OPERATOR_NAME = 'baton-operator';
/** For its probes and its metrics. */
export const OPERATOR_PORT = 8081;

export const memberSetName = (cluster: string, component: string): string => `${cluster}-${component}`;
export const memberName = (set: string, ordinal: number): string => `${set}-${ordinal}`;
export const isMemberName = (name: string, set: string): boolean =>
  name.startsWith(`${set}-`) && /^(0|[1-9][0-9]*)$/.test(name.slice(set.length + 1));
export const claimName = (member: string, volume = 'data'): string => `${volume}-${member}`;
export const readServiceName = (set: string): string => `${set}-read`;
export const membersServiceName = (set: string): string => `${set}-members`;
export const keyringName = (set: string): string => `${set}-keyring`;
export const networkPolicyName = (cluster: string): string => `${cluster}-baton`;
export const serviceAccountName = (cluster: string): string => `${cluster}-baton`;
export const applicationSecretName = (service: string): string => `${service}-app`;

/** Without the cluster's domain, which every pod's search path supplies. */
export const serviceHost = (service: string, namespace: string): string => `${service}.${namespace}.svc`;

export function memberHost(member: string, set: string, namespace: string): string {
  return `${member}.${serviceHost(membersServiceName(set), namespace)}`;
}
