import { z } from 'zod';
import type { Field } from './field.ts';
import { secretNamed, takeIdentity } from './metadata.ts';
import { KEPT_EMPTY } from './pruning.ts';

const KEYS = {
  accessKeyId: 'AWS_ACCESS_KEY_ID',
  secretAccessKey: 'AWS_SECRET_ACCESS_KEY',
  sessionToken: 'AWS_SESSION_TOKEN',
};
const DAYS_IN_MONTH = 31;

/** Its schedules begin with the second. */
function scheduleOf(source: Field | undefined): string | undefined {
  if (!source) return undefined;
  const spec = source.at('spec');
  takeIdentity(source);
  spec.at('cluster', 'name').whole();
  spec.at('immediate').grant([true], 'Baton always takes the first backup at once.');
  spec.at('method').grant(['barmanObjectStore'], 'Baton backs up to S3.');
  spec.at('target').grant(['prefer-standby'], 'Baton backs a follower up where it can.');
  spec.at('backupOwnerReference').grant(['none']);
  if (spec.at('suspend').flag()) return spec.at('schedule').leave('it is suspended, so no schedule is set.');
  const fields = spec.at('schedule').text()?.trim().split(/\s+/) ?? [];
  if (fields.length === 1) return fields[0];
  if (!/^\d+$/.test(fields[0] ?? ''))
    return spec.at('schedule').leave('it runs several times a minute. Write a second first.');
  return [...fields.slice(1), '*'].slice(0, 5).join(' ');
}

function retentionOf(policy: Field): string | undefined {
  const text = policy.take(z.string().regex(/^[1-9]\d*[dwm]$/));
  return text?.endsWith('m') ? `${parseInt(text, 10) * DAYS_IN_MONTH}d` : text;
}

/** Baton reads one Secret, under fixed keys. */
function secretOf(store: Field): string | undefined {
  const credentials = store.at('s3Credentials');
  const name = secretNamed(credentials.at('accessKeyId', 'name'));
  const references = Object.entries(KEYS).map(([field, key]): [Field, string] => [credentials.at(field), key]);
  for (const [reference, key] of [...references, [store.at('endpointCA'), 'ca.crt'] as const]) {
    const fix = `copy its value to the key ${key} of the Secret ${name ?? 'that secretName names'}.`;
    reference.at('name').grant([name], fix);
    reference.at('key').grant([key], fix);
  }
  return name;
}

export function backupOf(backup: Field, schedules: Field[]): { backup?: object; identity?: object } {
  const store = backup.at('barmanObjectStore');
  const [, bucket, prefix] = /^s3:\/\/([^/]+)\/?(.*)$/.exec(String(store.at('destinationPath').value)) ?? [];
  backup.at('target').grant(['prefer-standby'], 'Baton backs a follower up where it can.');
  if (bucket === undefined) return store.leave('Baton backs up to S3 only.') ?? {};
  store.at('destinationPath').whole();
  store.remark("Baton writes to a folder of its own there, and reads none of Barman's backups.");
  const type = store.at('data', 'encryption').text() ?? store.at('wal', 'encryption').text();
  store.at('wal', 'encryption').grant([type]);
  const s3 = {
    endpoint: store.at('endpointURL').text(),
    bucket,
    prefix: prefix || undefined,
    secretName: secretOf(store),
    encryption: { type },
  };
  return {
    backup: {
      repository: { s3 },
      schedule: scheduleOf(schedules[0]),
      retention: retentionOf(backup.at('retentionPolicy')),
    },
    identity: store.at('s3Credentials', 'inheritFromIAMRole').flag() ? KEPT_EMPTY : undefined,
  };
}
