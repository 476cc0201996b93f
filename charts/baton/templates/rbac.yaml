apiVersion: v1
kind: ServiceAccount
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-operator
rules:
  - { apiGroups: [baton.dev], resources: [engines], verbs: [list, watch] }
  - { apiGroups: [baton.dev], resources: [operations], verbs: [get, list, watch, delete] }
  - { apiGroups: [baton.dev], resources: [clusters, rbdmirrors], verbs: [get, list, watch, patch] }
  - { apiGroups: [baton.dev], resources: [membersets], verbs: [get, list, watch, create, update, patch, delete] }
  - apiGroups: [baton.dev]
    resources: [clusters/status, membersets/status, operations/status, rbdmirrors/status]
    verbs: [update]
  - { apiGroups: [''], resources: [pods, persistentvolumeclaims], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [''], resources: [pods/resize], verbs: [patch] }
  - { apiGroups: [''], resources: [pods/eviction, events], verbs: [create] }
  - { apiGroups: [''], resources: [secrets, services], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list, watch, create, patch] }
  - { apiGroups: [ceph.rook.io], resources: [cephclusters], verbs: [get] }
  - { apiGroups: [''], resources: [configmaps], resourceNames: [rook-ceph-mon-endpoints], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: baton-operator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: baton-operator }
subjects:
  - { kind: ServiceAccount, name: baton-operator, namespace: {{ .Release.Namespace }} }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace }}
rules:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [baton-operator], verbs: [get, update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: baton-operator
  namespace: {{ .Release.Namespace }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: baton-operator }
subjects:
  - { kind: ServiceAccount, name: baton-operator, namespace: {{ .Release.Namespace }} }
