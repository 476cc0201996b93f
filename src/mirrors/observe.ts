import type { MemberSet } from '../api/member-set.ts';
import type { Operation } from '../api/operation.ts';
import type { RbdMirror } from '../api/rbd-mirror.ts';
import { adminSetName, mirrorSetName } from '../api/rbd-mirror.ts';
import type { Sources } from '../control/caches.ts';
import { begunOn } from '../control/operations.ts';
import type { KubeObject, Secret } from '../kube/objects.ts';
import { isControlledBy } from '../kube/objects.ts';
import type { Snapshot } from '../members/snapshot.ts';
import { keySecretName, ordersSecretName } from './member-sets.ts';
import type { Peer } from './peers.ts';
import { peersOf } from './peers.ts';
import type { RookObjects } from './rook.ts';
import { sourceFromRook } from './rook.ts';
import type { Source } from './source.ts';
import { heldTo, sourceFromSecret } from './source.ts';

export interface MirrorSets {
  daemons: Snapshot | undefined;
  admin: Snapshot | undefined;
}

/** Everything in it is from the RbdMirror's own namespace, and is read anew for each pass. */
export interface MirrorSnapshot extends MirrorSets {
  mirror: RbdMirror;
  source: Source;
  peers: Peer[];
  key: Secret | undefined;
  orders: Secret | undefined;
  /** What has one of its names, and is not its own. */
  strangers: KubeObject[];
  /** Those that have begun on it. */
  operations: Operation[];
}

const keyIn = ({ metadata }: RbdMirror, name: string): string => `${metadata.namespace}/${name}`;

const setsNamedAfter = (mirror: RbdMirror, sources: Sources): (MemberSet | undefined)[] =>
  [mirrorSetName, adminSetName].map((nameOf) => sources.memberSets.get(keyIn(mirror, nameOf(mirror.metadata.name))));

export function observeSets(mirror: RbdMirror, sources: Sources, observe: (set: MemberSet) => Snapshot): MirrorSets {
  const [daemons, admin] = setsNamedAfter(mirror, sources).map((set) =>
    set && isControlledBy(set, mirror) ? observe(set) : undefined,
  );
  return { daemons, admin };
}

export function observeMirror(
  mirror: RbdMirror,
  sources: Sources,
  observe: (set: MemberSet) => Snapshot,
  rook: RookObjects,
): MirrorSnapshot {
  const { rookCluster, secretName = '' } = mirror.spec.ceph;
  const image = mirror.spec.image || undefined;
  const watched = (name: string): Secret | undefined => sources.watchedSecrets.get(keyIn(mirror, name));
  const given =
    rookCluster === undefined
      ? sourceFromSecret(secretName, watched(secretName), image)
      : sourceFromRook(rookCluster, rook, image);
  const source = heldTo(mirror.status?.fsid, given);
  const named = [keySecretName, ordersSecretName].map((nameOf) => sources.secrets.get(keyIn(mirror, nameOf(mirror))));
  const [key, orders] = named.map((secret) => (secret && isControlledBy(secret, mirror) ? secret : undefined));
  return {
    mirror,
    source,
    ...observeSets(mirror, sources, observe),
    peers: peersOf(mirror, watched, source.access?.fsid),
    key,
    orders,
    strangers: [...named, ...setsNamedAfter(mirror, sources)].flatMap((object) =>
      object && !isControlledBy(object, mirror) ? [object] : [],
    ),
    operations: begunOn(mirror, sources.operations),
  };
}
