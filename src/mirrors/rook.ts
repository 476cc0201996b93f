/** Rook's objects. They are read and not watched: their kind may not exist, and they carry no label to select by. */
import { z } from 'zod';
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import { fieldOf } from '../control/secrets.ts';
import type { Client } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import { secrets } from '../kube/kinds.ts';
import type { KubeObject, Ref, Secret } from '../kube/objects.ts';
import { errorsIn, versionsIn } from '../protocol/ceph-status.ts';
import { judgeErrors, judgeMixture, notReady, upgrading } from './gate.ts';
import type { Source } from './source.ts';
import { parseAccess } from './source.ts';

type ConfigMap = KubeObject & { data?: Record<string, string> };

const cephClusters: Kind = {
  apiVersion: 'ceph.rook.io/v1',
  kind: 'CephCluster',
  plural: 'cephclusters',
  namespaced: true,
};
const configMaps: Kind<ConfigMap> = { apiVersion: 'v1', kind: 'ConfigMap', plural: 'configmaps', namespaced: true };

const NAME = { mon: 'rook-ceph-mon', endpoints: 'rook-ceph-mon-endpoints', operator: 'rook-ceph-operator-creds' };
/** Old external clusters have this in place of a key, and the real one in another Secret. */
const ELSEWHERE = 'admin-secret';

const cephCluster = z.object({
  spec: z
    .object({
      cephVersion: z.object({ image: z.string().optional() }).optional(),
      external: z.object({ enable: z.boolean().optional() }).optional(),
    })
    .prefault({}),
  status: z
    .object({
      version: z.object({ image: z.string().optional() }).optional(),
      ceph: z
        .object({
          health: z.string().optional(),
          details: z.record(z.string(), z.object({ severity: z.string().optional() })).default({}),
          versions: z.record(z.string(), z.record(z.string(), z.number())).default({}),
        })
        .optional(),
    })
    .prefault({}),
});
type CephCluster = z.infer<typeof cephCluster>;

export interface RookObjects {
  cluster?: KubeObject;
  mon?: Secret;
  operatorCredentials?: Secret;
  endpoints?: ConfigMap;
  /** The API server's words, if it let Baton read none of them. */
  refusal?: string;
}

const keyIn = (mon: Secret | undefined): string | undefined =>
  fieldOf(mon, 'ceph-secret') ?? fieldOf(mon, 'admin-secret');

/** Without Rook's CRDs the cluster is missing like any other object. */
export async function readRook(client: Client, { name, namespace }: Ref): Promise<RookObjects> {
  const cluster = await client.get(cephClusters, { name, namespace });
  if (!cluster) return {};
  const [mon, endpoints] = await Promise.all([
    client.get(secrets, { name: NAME.mon, namespace }),
    client.get(configMaps, { name: NAME.endpoints, namespace }),
  ]);
  const isElsewhere = keyIn(mon) === ELSEWHERE;
  const operatorCredentials = isElsewhere ? await client.get(secrets, { name: NAME.operator, namespace }) : undefined;
  return { cluster, mon, endpoints, operatorCredentials };
}

function accessOf({ mon, endpoints, operatorCredentials }: RookObjects): Pick<Source, 'access' | 'wait'> {
  // Sorted, so that another order restarts no daemon. Ceph tells the protocol by the port.
  const monHost = (endpoints?.data?.data ?? '')
    .split(',')
    .map((entry) => entry.slice(entry.indexOf('=') + 1).trim())
    .toSorted()
    .join(',');
  if (!mon) return { wait: notReady(`Rook has yet to write the Secret ${NAME.mon}.`) };
  if (monHost === '') return { wait: notReady(`Rook has yet to list a monitor in the ConfigMap ${NAME.endpoints}.`) };
  const login =
    keyIn(mon) === ELSEWHERE
      ? { username: fieldOf(operatorCredentials, 'userID'), key: fieldOf(operatorCredentials, 'userKey') }
      : { username: fieldOf(mon, 'ceph-username') ?? 'client.admin', key: keyIn(mon) };
  const access = parseAccess({ fsid: fieldOf(mon, 'fsid'), monHost, ...login });
  return typeof access === 'string' ? { wait: notReady(`In Rook's Secrets and ConfigMap, ${access}.`) } : { access };
}

function healthOf(name: string, { status: { ceph } }: CephCluster): Wait | undefined {
  if (ceph?.health === undefined) return notReady(`CephCluster ${name} has yet to report Ceph's health.`);
  if (ceph.health === 'HEALTH_OK' || ceph.health === 'HEALTH_WARN') return undefined;
  const errors = errorsIn(ceph.details);
  if (errors.length > 0) return judgeErrors(errors);
  const details = Object.keys(ceph.details);
  return notReady(`CephCluster ${name} reports ${ceph.health}${details.length > 0 ? `: ${listOf(details)}` : ''}.`);
}

function upgradeOf(name: string, { spec, status }: CephCluster): Wait | undefined {
  const [wanted, running] = [spec.cephVersion?.image, status.version?.image];
  if (!spec.external?.enable && running && running !== wanted)
    return upgrading(`CephCluster ${name} is moving from ${running} to ${wanted}.`);
  return judgeMixture(versionsIn(status.ceph?.versions ?? {}));
}

export function sourceFromRook(name: string, objects: RookObjects, givenImage: string | undefined): Source {
  if (objects.refusal)
    return { wait: { reason: 'Blocked', message: `Rook's objects cannot be read: ${objects.refusal}` } };
  if (!objects.cluster)
    return { wait: notReady(`This namespace has no CephCluster ${name}, or Rook is not installed.`) };
  const { data: cluster, error } = cephCluster.safeParse(objects.cluster);
  if (!cluster)
    return { wait: notReady(`Baton cannot read ${error.issues[0]?.path.join('.')} of CephCluster ${name}.`) };
  const image = givenImage ?? cluster.spec.cephVersion?.image;
  if (!image) {
    const message = `spec.image: CephCluster ${name} names no image. Set one of the same version as that Ceph.`;
    return { wait: { reason: 'InvalidSpec', message } };
  }
  const { access, wait } = accessOf(objects);
  const deletion = objects.cluster.metadata.deletionTimestamp
    ? notReady(`CephCluster ${name} is being deleted.`)
    : undefined;
  return {
    access,
    image,
    runsSameImage: givenImage === undefined && !cluster.spec.external?.enable,
    wait: deletion ?? upgradeOf(name, cluster) ?? healthOf(name, cluster) ?? wait,
  };
}
