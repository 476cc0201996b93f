# An RbdMirror runs an image of its writer's choice with Ceph's admin key, so its writer must have that key anyway.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-rbd-mirrors
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [baton.dev]
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [rbdmirrors]
  variables:
    - name: secrets
      expression: >-
        has(object.spec.ceph.secretName) ? [string(object.spec.ceph.secretName)] : ['rook-ceph-mon', 'rook-ceph-operator-creds']
  validations:
    - expression: >-
        (oldObject != null && object.spec == oldObject.spec) || variables.secrets.all(name,
        authorizer.group('').resource('secrets').namespace(request.namespace).name(name).check('get').allowed())
      reason: Forbidden
      messageExpression: >-
        'spec.ceph: you may not read the Secret ' + variables.secrets.join(' or ') +
        ', so you may not write an RbdMirror that uses its key. Ask a storage admin.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-rbd-mirrors
spec:
  policyName: baton-rbd-mirrors
  validationActions: [Deny]
