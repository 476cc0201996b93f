import type { IDeploymentStatus } from 'kubernetes-models/apps/v1';
import type { ILeaseSpec } from 'kubernetes-models/coordination.k8s.io/v1';
import type { INetworkPolicyPeer, INetworkPolicySpec } from 'kubernetes-models/networking.k8s.io/v1';
import type { IPodDisruptionBudgetSpec, IPodDisruptionBudgetStatus } from 'kubernetes-models/policy/v1';
import type {
  IContainer,
  INodeSpec,
  INodeStatus,
  IObjectReference,
  IPersistentVolumeClaimSpec,
  IPersistentVolumeClaimStatus,
  IPersistentVolumeSpec,
  IPersistentVolumeStatus,
  IPodSpec,
  IPodStatus,
  IServiceSpec,
  IServiceStatus,
} from 'kubernetes-models/v1';

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** Names one object of a known kind. An object's metadata fits. */
export interface Ref {
  name: string;
  namespace?: string;
}

export interface ObjectMeta extends Ref {
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: OwnerReference[];
  finalizers?: string[];
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

export type PodSpec = IPodSpec;
export type Container = IContainer;
export type ClaimSpec = IPersistentVolumeClaimSpec;

export interface Pod extends KubeObject {
  spec: PodSpec;
  status?: IPodStatus;
}

export interface Deployment extends KubeObject {
  spec: { replicas: number; template: { spec: PodSpec } };
  status?: IDeploymentStatus;
}

export interface StatefulSet extends KubeObject {
  spec: { replicas: number; ordinals?: { start?: number } };
}

export interface Service extends KubeObject {
  spec: IServiceSpec;
  status?: IServiceStatus;
}

export interface Secret extends KubeObject {
  type?: string;
  immutable?: boolean;
  /** Values are in base64. */
  data?: Record<string, string>;
}

export interface Claim extends KubeObject {
  spec: ClaimSpec;
  status?: IPersistentVolumeClaimStatus;
}

export interface PersistentVolume extends KubeObject {
  spec: IPersistentVolumeSpec;
  status?: IPersistentVolumeStatus;
}

export interface KubeNode extends KubeObject {
  spec: INodeSpec;
  status?: INodeStatus;
}

export interface DisruptionBudget extends KubeObject {
  spec: IPodDisruptionBudgetSpec;
  status?: IPodDisruptionBudgetStatus;
}

export type NetworkPeer = INetworkPolicyPeer;

export interface NetworkPolicy extends KubeObject {
  spec: INetworkPolicySpec;
}

export interface Lease extends KubeObject {
  spec?: ILeaseSpec;
}

export interface KubeEvent extends KubeObject {
  involvedObject: IObjectReference;
  type?: string;
  reason?: string;
  message?: string;
  count?: number;
  firstTimestamp?: string;
  lastTimestamp?: string;
  source?: { component?: string };
  reportingComponent?: string;
}

export function keyOf({ metadata }: { metadata: Ref }): string {
  return metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

/** Judged by UID, so that the leftovers of a deleted namesake are never adopted. */
export function isControlledBy(object: KubeObject, owner: KubeObject): boolean {
  return (
    object.metadata.ownerReferences?.some(({ controller, uid }) => controller && uid === owner.metadata.uid) ?? false
  );
}

export const controllerOf = ({ metadata }: KubeObject): OwnerReference | undefined =>
  metadata.ownerReferences?.find(({ controller }) => controller);

export function controllerReference(owner: KubeObject): OwnerReference {
  const { name, uid } = owner.metadata;
  if (uid === undefined) throw new Error(`${owner.kind} ${keyOf(owner)} cannot own anything before it is stored`);
  return { apiVersion: owner.apiVersion, kind: owner.kind, name, uid, controller: true };
}
