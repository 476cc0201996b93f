import { builtInEngines } from '../engines/definitions.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Settings } from './operator.ts';
import { operatorObjects } from './operator.ts';
import { policies } from './policies.ts';
import { userRoles } from './rights.ts';

export const DEFAULT_NAMESPACE = 'baton-system';

export const restrictedNamespace = (name: string): KubeObject => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
});

/** All but the namespace and the CRDs. */
export function installedObjects(settings: Settings): KubeObject[] {
  return [...policies, ...userRoles, ...operatorObjects(settings), ...builtInEngines];
}
