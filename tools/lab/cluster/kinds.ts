import type { INodeSpec, INodeStatus, IPersistentVolumeSpec, IPersistentVolumeStatus } from 'kubernetes-models/v1';
import type { Kind } from '../../../src/kube/kinds.ts';
import type { KubeObject } from '../../../src/kube/objects.ts';

export type KubeNode = KubeObject & { spec: INodeSpec; status?: INodeStatus };
export type Volume = KubeObject & { spec: IPersistentVolumeSpec; status?: IPersistentVolumeStatus };

export const nodeKind: Kind<KubeNode> = { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };

export const volumeKind: Kind<Volume> = {
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  plural: 'persistentvolumes',
  namespaced: false,
};

export const serviceAccountKind: Kind = {
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  plural: 'serviceaccounts',
  namespaced: true,
};
