/** Members that run cannot all take a new authority and shared secret at once, so a lost keyring is put back as it was. */
import { keyringName } from '../../api/names.ts';
import { exactMergePatch } from '../../base/json.ts';
import type { Effect } from '../../control/effects.ts';
import { create, warning } from '../../control/effects.ts';
import type { Occurrence } from '../../kube/events.ts';
import { secrets } from '../../kube/kinds.ts';
import type { Secret } from '../../kube/objects.ts';
import { retainedMetadata } from '../labels.ts';
import type { Snapshot } from '../snapshot.ts';
import { isWholeKeyring } from './contents.ts';

const hasPods = (snapshot: Snapshot): boolean =>
  [snapshot, ...snapshot.dependents].some(
    ({ members, orphans }) => orphans.length > 0 || members.some(({ pod }) => pod),
  );

/** Deleting the keyring of a stopped set is the way to get a new one. */
export function planKeyringRepair(snapshot: Snapshot, spare: Secret | undefined): Effect | undefined {
  const { set, keyring } = snapshot;
  if (!spare || (keyring ? isWholeKeyring(keyring) : !hasPods(snapshot))) return undefined;
  const { name, annotations } = spare.metadata;
  const events = [
    warning('SecretRestored', `The Secret ${name} was ${keyring ? 'edited' : 'deleted'}, and is put back.`),
  ];
  if (!keyring)
    return { ...create(secrets, { ...spare, metadata: { ...retainedMetadata(set, name), annotations } }), events };
  const patch = { metadata: { annotations }, data: exactMergePatch(keyring.data, spare.data) as object };
  return { verb: 'patch', kind: secrets, object: keyring, patch, events };
}

export function newKeyringNews(snapshot: Snapshot): Occurrence[] {
  const name = keyringName(snapshot.set.metadata.name);
  const remedy = 'If the members are not all ready in three minutes, stop them and start them again.';
  const message = `The Secret ${name} was gone, and no operator had a copy. It is made again with a new authority. ${remedy}`;
  return hasPods(snapshot) ? [warning('KeyringReplaced', message)] : [];
}
