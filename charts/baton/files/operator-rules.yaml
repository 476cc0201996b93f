# Written by `npm run generate`. Edit the TypeScript under src/.
served:
  - apiGroups:
      - baton.dev
    resources:
      - operations
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - clusters
      - rbdmirrors
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - baton.dev
    resources:
      - membersets
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - backups
    verbs:
      - get
      - list
      - watch
      - create
      - delete
  - apiGroups:
      - baton.dev
    resources:
      - backups/status
      - clusters/status
      - membersets/status
      - operations/status
      - rbdmirrors/status
    verbs:
      - update
  - apiGroups:
      - ""
    resources:
      - pods
      - persistentvolumeclaims
      - secrets
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/resize
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - pods/eviction
      - events
    verbs:
      - create
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - get
      - delete
  - apiGroups:
      - ceph.rook.io
    resources:
      - cephclusters
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
    resourceNames:
      - rook-ceph-mon-endpoints
cluster:
  - apiGroups:
      - baton.dev
    resources:
      - engines
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - nodes
      - persistentvolumes
    verbs:
      - list
      - watch
own:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - update
    resourceNames:
      - baton-operator
crds:
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - create
      - patch
    resourceNames:
      - clusters.baton.dev
      - operations.baton.dev
      - backups.baton.dev
      - rbdmirrors.baton.dev
      - membersets.baton.dev
      - engines.baton.dev
