import { driverOf } from '../../api/drivers.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { LABEL } from '../../api/names.ts';
import type { Repository } from '../../api/repository.ts';
import { urlOf } from '../../api/repository.ts';
import { digestOf } from '../../base/json.ts';
import { fieldOf, noWatchedSecret } from '../../control/secrets.ts';
import type { Owner, Place } from '../../protocol/backups.ts';
import type { Snapshot } from '../snapshot.ts';

const KEY = { id: 'AWS_ACCESS_KEY_ID', secret: 'AWS_SECRET_ACCESS_KEY', token: 'AWS_SESSION_TOKEN', ca: 'ca.crt' };
/** Far above a session token or a bundle of authorities, and far below what one order may hold. */
const MAX_FIELD_LENGTH = 256 * 1024;

export type Access = { version: string } & (
  | { place: Place; obstacle?: undefined }
  | { place?: undefined; obstacle: string }
);

/** `version` differs whenever the rest does, and says nothing of a key. */
export function accessTo({ set, watchedSecret }: Snapshot, { s3 }: Repository): Access {
  const name = s3.secretName;
  const secret = name ? watchedSecret(name) : undefined;
  const version = digestOf([s3, secret?.metadata.resourceVersion]);
  if (!name) return { version, place: { s3 } };
  if (!secret) return { version, obstacle: noWatchedSecret(name) };
  const fields = Object.values(KEY).map((key) => fieldOf(secret, key)?.trim() || undefined);
  const [accessKeyId, secretAccessKey, sessionToken, authority] = fields;
  const refusal = (why: string): Access => ({ version, obstacle: `the Secret ${name} ${why}.` });
  if (fields.some((field) => field && field.length > MAX_FIELD_LENGTH))
    return refusal(`has a value of over ${MAX_FIELD_LENGTH / 1024} KiB. Shorten it`);
  if (authority && !authority.includes('-----BEGIN CERTIFICATE-----'))
    return refusal(`has no PEM in ${KEY.ca}. Correct it`);
  if (accessKeyId && secretAccessKey)
    return { version, place: { s3, keys: { accessKeyId, secretAccessKey, sessionToken }, authority } };
  const usesIdentity = !accessKeyId && !secretAccessKey && authority && set.spec.template.spec.serviceAccountName;
  return usesIdentity
    ? { version, place: { s3, authority } }
    : refusal(`needs the keys ${KEY.id} and ${KEY.secret}. Add them`);
}

export function ownerOf({ metadata, spec }: MemberSet, version: string | undefined): Owner {
  const { name, namespace = '', labels } = metadata;
  const driver = driverOf(spec);
  return { namespace, set: name, engine: labels?.[LABEL.name] ?? driver, driver, version };
}

export const repositoryIdOf = ({ s3 }: Repository): string => digestOf(s3);

/** The folder that this set's backups go into, once it has a dataset. */
export function locationOf({ set, record, roster }: Snapshot): string | undefined {
  const [settings, dataset] = [set.spec.backup, (record ?? roster)?.datasetId];
  return settings && dataset && `${urlOf(settings.repository.s3)}${dataset}/`;
}
