export const LABEL = {
  cluster: 'baton.dev/cluster',
  component: 'baton.dev/component',
  memberSet: 'baton.dev/member-set',
  member: 'baton.dev/member',
  role: 'baton.dev/role',
  revision: 'baton.dev/revision',
  name: 'app.kubernetes.io/name',
  instance: 'app.kubernetes.io/instance',
  appComponent: 'app.kubernetes.io/component',
  managedBy: 'app.kubernetes.io/managed-by',
} as const;

export const ANNOTATION = {
  /** On the leader Service: the epoch that its selector was written for. */
  epoch: 'baton.dev/epoch',
  /** On a claim: where its member keeps the data, and as which user. */
  dataDirectory: 'baton.dev/data-directory',
  user: 'baton.dev/user',
  /** On a pod or a MemberSet: the generation of its owner that it was made from. */
  generation: 'baton.dev/generation',
  /** On a claim: a digest of the template that it was made from. */
  template: 'baton.dev/template',
  /** On a claim whose member was scaled away. */
  retired: 'baton.dev/retired',
  /** On a Secret that Baton generated. */
  format: 'baton.dev/format',
} as const;

export const MANAGER = 'baton';

export const memberSetName = (cluster: string, component: string): string => `${cluster}-${component}`;
export const memberName = (set: string, ordinal: number): string => `${set}-${ordinal}`;
export const claimName = (member: string): string => `data-${member}`;
export const readServiceName = (set: string): string => `${set}-read`;
export const membersServiceName = (set: string): string => `${set}-members`;
export const keyringName = (set: string): string => `${set}-keyring`;
export const applicationSecretName = (set: string): string => `${set}-app`;

/** Without the cluster's domain, which every pod's search path supplies. */
export const serviceHost = (service: string, namespace: string): string => `${service}.${namespace}.svc`;

export function memberHost(member: string, set: string, namespace: string): string {
  return `${member}.${serviceHost(membersServiceName(set), namespace)}`;
}
