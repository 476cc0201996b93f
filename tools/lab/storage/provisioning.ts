import { amountOf } from '../../../src/api/quantity.ts';
import type { Client } from '../../../src/kube/client.ts';
import { claims, volumes } from '../../../src/kube/kinds.ts';
import type { Claim, PersistentVolume } from '../../../src/kube/objects.ts';
import { provisionerName, sizedClass } from './classes.ts';
import { diskPath, ensurePlainDisk, ensureSizedDisk, removeDisk, smallestSizedDisk } from './disks.ts';

const provisionedBy = 'pv.kubernetes.io/provisioned-by';

/** Gives a claim a volume on the node that the scheduler chose, and later grows it. */
export async function serveClaim(client: Client, claim: Claim): Promise<void> {
  const { annotations = {}, deletionTimestamp } = claim.metadata;
  if (deletionTimestamp) return;
  if (claim.spec.volumeName) return grow(client, claim, claim.spec.volumeName);
  const node = annotations['volume.kubernetes.io/selected-node'];
  if (node && annotations['volume.kubernetes.io/storage-provisioner'] === provisionerName) {
    await provision(client, claim, node);
  }
}

export async function reclaimVolume(client: Client, volume: PersistentVolume): Promise<void> {
  const path = ownPath(volume);
  if (!path || volume.status?.phase !== 'Released' || volume.spec.persistentVolumeReclaimPolicy !== 'Delete') return;
  await removeDisk(path);
  await client.remove(volumes, volume.metadata, { uid: volume.metadata.uid });
}

async function provision(client: Client, claim: Claim, node: string): Promise<void> {
  const { name, namespace, uid } = claim.metadata;
  const volumeName = `pvc-${uid}`;
  if (await client.get(volumes, { name: volumeName })) return;
  const path = diskPath(node, volumeName);
  const storage = capacityFor(claim);
  if (claim.spec.storageClassName === sizedClass) await ensureSizedDisk(path, Math.ceil(amountOf(storage)));
  else await ensurePlainDisk(path);
  const onNode = { key: 'kubernetes.io/hostname', operator: 'In' as const, values: [node] };
  await client.create(volumes, {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: volumeName, annotations: { [provisionedBy]: provisionerName } },
    spec: {
      accessModes: claim.spec.accessModes,
      capacity: { storage },
      claimRef: { apiVersion: 'v1', kind: 'PersistentVolumeClaim', name, namespace, uid },
      local: { path },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [onNode] }] } },
      persistentVolumeReclaimPolicy: 'Delete',
      storageClassName: claim.spec.storageClassName,
    },
  });
}

async function grow(client: Client, claim: Claim, volumeName: string): Promise<void> {
  const storage = capacityFor(claim);
  const held = claim.status?.capacity?.storage;
  if (held === undefined || amountOf(held) >= amountOf(storage)) return;
  const volume = await client.get(volumes, { name: volumeName });
  const path = volume && ownPath(volume);
  if (!path) return;
  if (claim.spec.storageClassName === sizedClass) await ensureSizedDisk(path, Math.ceil(amountOf(storage)));
  await client.patch(volumes, { name: volumeName }, { spec: { capacity: { storage } } });
  await client.patchStatus(claims, claim.metadata, { status: { capacity: { storage } } });
}

function capacityFor({ spec }: Claim): string {
  const wanted = String(spec.resources?.requests?.storage);
  const tooSmall = spec.storageClassName === sizedClass && amountOf(wanted) < amountOf(smallestSizedDisk);
  return tooSmall ? smallestSizedDisk : wanted;
}

/** A volume that someone else made, or pointed elsewhere, is never touched. */
function ownPath({ metadata, spec }: PersistentVolume): string | undefined {
  const node = spec.nodeAffinity?.required?.nodeSelectorTerms[0]?.matchExpressions?.[0]?.values?.[0];
  if (!node || metadata.annotations?.[provisionedBy] !== provisionerName) return undefined;
  const path = diskPath(node, metadata.name);
  return spec.local?.path === path ? path : undefined;
}
