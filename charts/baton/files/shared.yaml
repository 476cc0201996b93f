# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-operations
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - operations
          - operations/status
  variables:
    - name: operation
      expression: "object == null ? oldObject : object"
    - name: name
      expression: variables.operation.spec.target.name
    - name: kind
      expression: variables.operation.spec.target.?kind.orValue('Cluster')
    - name: target
      expression: authorizer.group('baton.dev').resource(variables.kind.lowerAscii() +
        's').namespace(request.namespace).name(variables.name)
    - name: mayEdit
      expression: variables.target.check('patch').allowed() || variables.target.check('update').allowed()
  validations:
    - expression: object == null || (oldObject != null && object.spec == oldObject.spec) || variables.mayEdit
      reason: Forbidden
      messageExpression: "'spec.target: you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not run or
        cancel an Operation on it. Ask for the right to patch it.'"
    - expression: object != null || oldObject.?status.?completionTime.hasValue() || variables.mayEdit ||
        variables.target.check('delete').allowed()
      reason: Forbidden
      messageExpression: "'you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not delete an Operation
        on it before that has ended. Ask for the right to patch it.'"
    - expression: request.?subResource.orValue('') != 'status' || variables.target.subresource('status').check('update').allowed()
      reason: Forbidden
      messageExpression: "'status: only who may write the status of ' + variables.kind + ' ' + variables.name + ' may write this.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-operations
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-operations
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-rbd-mirrors
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - rbdmirrors
  variables:
    - name: secrets
      expression: "has(object.spec.ceph.secretName) ? [string(object.spec.ceph.secretName)] : ['rook-ceph-mon',
        'rook-ceph-operator-creds']"
  validations:
    - expression: (oldObject != null && object.spec == oldObject.spec) || variables.secrets.all(name,
        authorizer.group('').resource('secrets').namespace(request.namespace).name(name).check('get').allowed())
      reason: Forbidden
      messageExpression: "'spec.ceph: you may not read the Secret ' + variables.secrets.join(' or ') + ', so you may not write
        an RbdMirror that uses its key. Ask a storage admin.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-rbd-mirrors
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-rbd-mirrors
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-deletion-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - baton.dev
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - clusters
  variables: []
  validations:
    - expression: "!oldObject.spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      messageExpression: "'spec.deletionProtection: the Cluster ' + oldObject.metadata.name + ' is protected. Set that to
        false, and delete it again.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-deletion-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-deletion-protection
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-namespace-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: baton.dev/v1alpha1
    kind: Cluster
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - namespaces
  variables: []
  validations:
    - expression: "!params.spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      messageExpression: "'this namespace holds the Cluster ' + params.metadata.name + ', which is protected. Set its
        spec.deletionProtection to false, and delete the namespace again.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-namespace-protection
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: baton-namespace-protection
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - baton.dev
    resources:
      - backups
      - clusters
      - membersets
      - operations
      - rbdmirrors
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups:
      - baton.dev
    resources:
      - backups
      - clusters
      - operations
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - baton.dev
    resources:
      - membersets
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: baton-engines
rules:
  - apiGroups:
      - baton.dev
    resources:
      - engines
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: baton-engines
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: baton-engines
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
