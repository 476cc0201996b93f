/** What the API server checks beyond the schemas. Baton has no admission webhook. */
import { API_VERSION, GROUP } from '../api/schema.ts';
import type { KubeObject } from '../kube/objects.ts';

interface Policy {
  name: string;
  /** Baton's own, unless it is given. */
  group?: string;
  resources: string[];
  /** It is checked once for each object of this kind in the namespace, which is then `params`. */
  forEach?: string;
  operations: string[];
  variables?: Record<string, string>;
  /** Each is an expression that must hold, and one that gives the refusal. */
  validations: [string, string][];
}

/** The operator acts with its own rights, so an Operation must not let a user do what they could not do by an edit. */
const operations: Policy = {
  name: 'baton-operations',
  resources: ['operations', 'operations/status'],
  operations: ['CREATE', 'UPDATE', 'DELETE'],
  variables: {
    operation: 'object == null ? oldObject : object',
    name: 'variables.operation.spec.target.name',
    kind: "variables.operation.spec.target.?kind.orValue('Cluster')",
    target: `authorizer.group('${GROUP}').resource(variables.kind.lowerAscii() + 's').namespace(request.namespace).name(variables.name)`,
    mayEdit: "variables.target.check('patch').allowed() || variables.target.check('update').allowed()",
  },
  validations: [
    [
      // The garbage collector and GitOps tools change only metadata.
      'object == null || (oldObject != null && object.spec == oldObject.spec) || variables.mayEdit',
      "'spec.target: you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not run or cancel an Operation on it. Ask for the right to patch it.'",
    ],
    [
      // Whoever cleans up a namespace may delete the target, but not edit it.
      "object != null || oldObject.?status.?completionTime.hasValue() || variables.mayEdit || variables.target.check('delete').allowed()",
      "'you may not edit ' + variables.kind + ' ' + variables.name + ', so you may not delete an Operation on it before that has ended. Ask for the right to patch it.'",
    ],
    [
      // The operator carries out what the status says.
      "request.?subResource.orValue('') != 'status' || variables.target.subresource('status').check('update').allowed()",
      "'status: only who may write the status of ' + variables.kind + ' ' + variables.name + ' may write this.'",
    ],
  ],
};

/** An RbdMirror runs an image of its writer's choice with Ceph's admin key, so its writer must have that key anyway. */
const mirrors: Policy = {
  name: 'baton-rbd-mirrors',
  resources: ['rbdmirrors'],
  operations: ['CREATE', 'UPDATE'],
  variables: {
    secrets:
      "has(object.spec.ceph.secretName) ? [string(object.spec.ceph.secretName)] : ['rook-ceph-mon', 'rook-ceph-operator-creds']",
  },
  validations: [
    [
      "(oldObject != null && object.spec == oldObject.spec) || variables.secrets.all(name, authorizer.group('').resource('secrets').namespace(request.namespace).name(name).check('get').allowed())",
      "'spec.ceph: you may not read the Secret ' + variables.secrets.join(' or ') + ', so you may not write an RbdMirror that uses its key. Ask a storage admin.'",
    ],
  ],
};

const deletionProtection: Policy = {
  name: 'baton-deletion-protection',
  resources: ['clusters'],
  operations: ['DELETE'],
  validations: [
    [
      '!oldObject.spec.?deletionProtection.orValue(false)',
      "'spec.deletionProtection: the Cluster ' + oldObject.metadata.name + ' is protected. Set that to false, and delete it again.'",
    ],
  ],
};

/** Deleting the namespace would delete the claims, and only then be stopped by the Cluster. */
const namespaceProtection: Policy = {
  name: 'baton-namespace-protection',
  group: '',
  resources: ['namespaces'],
  operations: ['DELETE'],
  forEach: 'Cluster',
  validations: [
    [
      '!params.spec.?deletionProtection.orValue(false)',
      "'this namespace holds the Cluster ' + params.metadata.name + ', which is protected. Set its spec.deletionProtection to false, and delete the namespace again.'",
    ],
  ],
};

function objectsOf({
  name,
  group = GROUP,
  forEach,
  resources,
  operations: verbs,
  variables = {},
  validations,
}: Policy): KubeObject[] {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  // They stay with the CRDs. Without them, an Operation that nobody checked would wait for the next operator.
  const metadata = { name, annotations: { 'helm.sh/resource-policy': 'keep' } };
  const spec = {
    // One on Kubernetes' own resources must do no harm once Baton's CRDs are gone.
    failurePolicy: group === GROUP ? 'Fail' : 'Ignore',
    ...(forEach && { paramKind: { apiVersion: API_VERSION, kind: forEach } }),
    matchConstraints: { resourceRules: [{ apiGroups: [group], apiVersions: ['*'], operations: verbs, resources }] },
    variables: Object.entries(variables).map(([variable, expression]) => ({ name: variable, expression })),
    validations: validations.map(([expression, messageExpression]) => ({
      expression,
      reason: 'Forbidden',
      messageExpression,
    })),
  };
  const policy = { apiVersion, kind: 'ValidatingAdmissionPolicy', metadata, spec };
  const binding = {
    ...policy,
    kind: 'ValidatingAdmissionPolicyBinding',
    spec: {
      policyName: name,
      validationActions: ['Deny'],
      ...(forEach && { paramRef: { selector: {}, parameterNotFoundAction: 'Allow' } }),
    },
  };
  return [policy, binding];
}

export const policies: KubeObject[] = [operations, mirrors, deletionProtection, namespaceProtection].flatMap(objectsOf);
