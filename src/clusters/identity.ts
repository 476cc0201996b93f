/** The ServiceAccount by which a cloud knows one Cluster's pods. It has no rights in Kubernetes, and no token is mounted. */
import type { Cluster } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import { LABEL, MANAGER, serviceAccountName } from '../api/names.ts';
import { listOf } from '../base/wording.ts';
import { givenMetadata } from '../control/metadata.ts';
import { serviceAccounts } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { controllerReference } from '../kube/objects.ts';

/** Without a regular expression, whose time a tenant's value could blow up. */
function fits(value: string, pattern: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return value === head;
  let at = head.length;
  for (const part of rest) at = at < 0 || !value.includes(part, at) ? -1 : value.indexOf(part, at) + part.length;
  return value.startsWith(head) && value.endsWith(tail) && at >= 0 && at <= value.length - tail.length;
}

/** An annotation can name any role of a cloud, so an admin says which. */
export function identityFaults({ metadata, spec }: Cluster, engine: Engine): string[] {
  const allowed = engine.spec.identityAnnotations ?? {};
  return Object.entries(spec.identity?.annotations ?? {}).flatMap(([key, value]) => {
    const pattern = Object.hasOwn(allowed, key) ? allowed[key] : undefined;
    if (pattern === undefined) {
      const instead = Object.keys(allowed).length > 0 ? `Write ${listOf(Object.keys(allowed), 'or')}, or ask` : 'Ask';
      return [
        `spec.identity.annotations: ${key} is not allowed. ${instead} an admin to add it to the Engine's identityAnnotations.`,
      ];
    }
    const own = pattern.replaceAll('$(NAMESPACE)', metadata.namespace ?? '*').replaceAll('$(CLUSTER)', metadata.name);
    return fits(value, own)
      ? []
      : [`spec.identity.annotations: ${key} may not be "${value}". Write a value that fits ${own}.`];
  });
}

export function renderServiceAccount(cluster: Cluster): KubeObject {
  const { name, namespace } = cluster.metadata;
  return {
    apiVersion: serviceAccounts.apiVersion,
    kind: serviceAccounts.kind,
    metadata: {
      name: serviceAccountName(name),
      namespace,
      labels: { [LABEL.cluster]: name, [LABEL.managedBy]: MANAGER },
      annotations: givenMetadata(cluster.spec.identity).annotations,
      ownerReferences: [controllerReference(cluster)],
    },
  };
}
