/** The daemons' key, and the orders of the pod that holds the admin's. Each is for one set, and goes with the RbdMirror. */
import { createHash } from 'node:crypto';
import { ANNOTATION, LABEL } from '../api/names.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { adminSetName, mirrorSetName } from '../api/rbd-mirror.ts';
import { encodeFields, fieldOf, SECRET_FORMAT } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import type { MirrorOrders } from '../protocol/mirror.ts';
import { parseOrders } from '../protocol/mirror.ts';
import { keySecretName, ordersSecretName, ownedBy } from './member-sets.ts';

const ORDERS_KEY = 'orders.json';
/** A cephx key begins with its type, the time that it was made and its length. */
const KEY_HEADER_BYTES = 12;

/** Of the same type as the admin's, which is one that the cluster accepts. */
export function cephxKeyLike(adminKey: string, password: string): string {
  const key = Buffer.from(adminKey, 'base64').fill(0, 2, 10);
  const outputLength = key.length - KEY_HEADER_BYTES;
  return key
    .fill(createHash('shake256', { outputLength }).update(password).digest(), KEY_HEADER_BYTES)
    .toString('base64');
}

function render(mirror: RbdMirror, name: string, set: string, fields: Record<string, string>): Secret {
  const metadata = ownedBy(mirror, name, { [LABEL.memberSet]: set });
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { ...metadata, annotations: { [ANNOTATION.format]: SECRET_FORMAT } },
    data: encodeFields(fields),
  };
}

export const renderKey = (mirror: RbdMirror, key: string): Secret =>
  render(mirror, keySecretName(mirror), mirrorSetName(mirror.metadata.name), { password: key });

export const renderOrders = (mirror: RbdMirror, orders: MirrorOrders): Secret =>
  render(mirror, ordersSecretName(mirror), adminSetName(mirror.metadata.name), {
    [ORDERS_KEY]: JSON.stringify(orders),
  });

export const ordersIn = (secret: Secret | undefined): MirrorOrders | undefined =>
  parseOrders(fieldOf(secret, ORDERS_KEY) ?? '');
