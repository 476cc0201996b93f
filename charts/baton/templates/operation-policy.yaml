# The operator acts with its own rights, so an Operation must not let a user do what they could not do by an edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-operations
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - { apiGroups: [baton.dev], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [operations] }
  matchConditions:
    # The garbage collector and GitOps tools change only metadata.
    - { name: sets-the-spec, expression: 'oldObject == null || object.spec != oldObject.spec' }
  variables:
    - { name: kind, expression: "has(object.spec.target.kind) ? object.spec.target.kind : 'Cluster'" }
    - name: target
      expression: >-
        authorizer.group('baton.dev').resource(variables.kind.lowerAscii() + 's')
        .namespace(request.namespace).name(object.spec.target.name)
  validations:
    - expression: variables.target.check('patch').allowed() || variables.target.check('update').allowed()
      reason: Forbidden
      messageExpression: >-
        'spec.target: you may not edit ' + variables.kind + ' ' + object.spec.target.name +
        ', so you may not run or cancel an Operation on it. Ask for the right to patch it.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-operations
spec:
  policyName: baton-operations
  validationActions: [Deny]
