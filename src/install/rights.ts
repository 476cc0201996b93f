import { OPERATOR_NAME } from '../api/names.ts';
import { resources as kinds } from '../api/resources.ts';
import { GROUP } from '../api/schema.ts';
import type { KubeObject } from '../kube/objects.ts';

export const RBAC = 'rbac.authorization.k8s.io';

export interface Rule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

const rule = (group: string, resources: string[], verbs: string[], ...names: string[]): Rule => ({
  apiGroups: [group],
  resources,
  verbs,
  ...(names.length > 0 && { resourceNames: names }),
});

const READ = ['get', 'list', 'watch'];

/** In the namespaces that it serves, in the whole cluster, in its own namespace, and for the chart's hook alone. */
export const operatorRules: Record<'served' | 'cluster' | 'own' | 'crds', Rule[]> = {
  served: [
    rule(GROUP, ['operations'], [...READ, 'patch', 'delete']),
    rule(GROUP, ['clusters', 'rbdmirrors'], [...READ, 'patch']),
    rule(GROUP, ['membersets'], [...READ, 'create', 'update', 'patch', 'delete']),
    rule(GROUP, ['backups'], [...READ, 'create', 'delete']),
    rule(
      GROUP,
      ['backups/status', 'clusters/status', 'membersets/status', 'operations/status', 'rbdmirrors/status'],
      ['update'],
    ),
    rule('', ['pods', 'persistentvolumeclaims', 'secrets', 'services'], [...READ, 'create', 'patch', 'delete']),
    rule('', ['serviceaccounts'], [...READ, 'create', 'patch']),
    rule('', ['pods/resize'], ['patch']),
    rule('', ['pods/eviction', 'events'], ['create']),
    rule('policy', ['poddisruptionbudgets'], [...READ, 'create', 'patch']),
    rule('networking.k8s.io', ['networkpolicies'], [...READ, 'create', 'patch', 'delete']),
    rule('apps', ['statefulsets'], ['get', 'delete']),
    rule('ceph.rook.io', ['cephclusters'], ['get']),
    rule('', ['configmaps'], ['get'], 'rook-ceph-mon-endpoints'),
  ],
  cluster: [rule(GROUP, ['engines'], ['list', 'watch']), rule('', ['nodes', 'persistentvolumes'], ['list', 'watch'])],
  own: [
    rule('coordination.k8s.io', ['leases'], ['create']),
    rule('coordination.k8s.io', ['leases'], ['get', 'update'], OPERATOR_NAME),
  ],
  crds: [
    rule(
      'apiextensions.k8s.io',
      ['customresourcedefinitions'],
      ['create', 'patch'],
      ...kinds.map(({ kind }) => `${kind.plural}.${GROUP}`),
    ),
  ],
};

function aggregated(name: string, into: string[], rules: Rule[]): KubeObject & { rules: Rule[] } {
  const labels = Object.fromEntries(into.map((role) => [`${RBAC}/aggregate-to-${role}`, 'true']));
  return { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata: { name, labels }, rules };
}

/** Engines are in no namespace, so a tenant's RoleBinding cannot grant them. */
function catalogueForAll(name: string): KubeObject[] {
  const role = {
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRole',
    metadata: { name },
    rules: [rule(GROUP, ['engines'], READ)],
  };
  const binding = {
    apiVersion: role.apiVersion,
    kind: 'ClusterRoleBinding',
    metadata: { name },
    roleRef: { apiGroup: RBAC, kind: role.kind, name },
    subjects: [{ apiGroup: RBAC, kind: 'Group', name: 'system:authenticated' }],
  };
  return [role, binding];
}

/** A MemberSet, an Engine and an RbdMirror are code, so neither role can write one. */
export const userRoles: KubeObject[] = [
  aggregated(
    'baton-view',
    ['view'],
    [rule(GROUP, ['backups', 'clusters', 'membersets', 'operations', 'rbdmirrors'], READ)],
  ),
  aggregated(
    'baton-edit',
    ['edit'],
    [
      rule(
        GROUP,
        ['backups', 'clusters', 'operations'],
        [...READ, 'create', 'update', 'patch', 'delete', 'deletecollection'],
      ),
      rule(GROUP, ['membersets'], READ),
    ],
  ),
  ...catalogueForAll('baton-engines'),
];
