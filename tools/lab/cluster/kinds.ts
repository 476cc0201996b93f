import type { Kind } from '../../../src/kube/kinds.ts';

export const serviceAccountKind: Kind = {
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  plural: 'serviceaccounts',
  namespaced: true,
};
