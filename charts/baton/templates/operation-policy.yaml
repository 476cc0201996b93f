# The operator acts with its own rights, so an Operation must not let a user do what they could not do by an edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: baton-operations
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [baton.dev]
        apiVersions: ['*']
        operations: [CREATE, UPDATE, DELETE]
        resources: [operations, operations/status]
  variables:
    - { name: operation, expression: 'object == null ? oldObject : object' }
    - { name: name, expression: variables.operation.spec.target.name }
    - { name: kind, expression: "variables.operation.spec.target.?kind.orValue('Cluster')" }
    - name: target
      expression: >-
        authorizer.group('baton.dev').resource(variables.kind.lowerAscii() + 's')
        .namespace(request.namespace).name(variables.name)
    - { name: mayEdit, expression: "variables.target.check('patch').allowed() || variables.target.check('update').allowed()" }
  validations:
    # The garbage collector and GitOps tools change only metadata.
    - expression: object == null || (oldObject != null && object.spec == oldObject.spec) || variables.mayEdit
      reason: Forbidden
      messageExpression: >-
        'spec.target: you may not edit ' + variables.kind + ' ' + variables.name +
        ', so you may not run or cancel an Operation on it. Ask for the right to patch it.'
    # Whoever cleans up a namespace may delete the target, but not edit it.
    - expression: >-
        object != null || oldObject.?status.?completionTime.hasValue() ||
        variables.mayEdit || variables.target.check('delete').allowed()
      reason: Forbidden
      messageExpression: >-
        'you may not edit ' + variables.kind + ' ' + variables.name +
        ', so you may not delete an Operation on it before that has ended. Ask for the right to patch it.'
    # The operator carries out what the status says.
    - expression: >-
        request.?subResource.orValue('') != 'status' || variables.target.subresource('status').check('update').allowed()
      reason: Forbidden
      messageExpression: "'status: only who may write the status of ' + variables.kind + ' ' + variables.name + ' may write this.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: baton-operations
spec:
  policyName: baton-operations
  validationActions: [Deny]
