import { randomUUID } from 'node:crypto';
import { Agent } from 'node:http';
import { S3Client } from '@aws-sdk/client-s3';
import type { Backup, BackupStatus } from '../../src/api/backup.ts';
import { backups, isOpen } from '../../src/api/backup.ts';
import { LABEL } from '../../src/api/names.ts';
import type { Repository, S3 as Settings } from '../../src/api/repository.ts';
import { waitFor } from '../../src/check/waiting.ts';
import { Folder } from '../../src/repository/folder.ts';
import { keysOf, S3 } from '../lab/lab.ts';
import { api } from './api.ts';
import type { Database } from './database.ts';

/** A prefix of the lab's bucket that nothing has used. */
export function newRepository(more: Partial<Settings> = {}): Repository {
  const prefix = `tests/${randomUUID().slice(0, 8)}`;
  return { s3: { endpoint: S3.endpoint, bucket: S3.bucket, prefix, secretName: S3.secrets.writer, ...more } };
}

/** From this machine's own network. */
export const s3Client = (): S3Client =>
  new S3Client({
    region: 'us-east-1',
    endpoint: 'http://localhost',
    forcePathStyle: true,
    credentials: keysOf(S3.secrets.writer),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { httpAgent: new Agent({ socketPath: S3.socket } as object) },
  });

export const folderAt = (repository: Repository): Folder => Folder.at(repository, s3Client());

export async function namesIn(folder: Folder): Promise<string[]> {
  const names: string[] = [];
  for await (const { name } of folder.files()) names.push(name);
  return names;
}

export async function askForBackup({ ref }: Database, name: string): Promise<Backup> {
  const metadata = { namespace: ref.namespace, name, labels: { [LABEL.cluster]: ref.name } };
  const { apiVersion, kind } = backups;
  return api().create(backups, { apiVersion, kind, metadata, spec: { target: { name: ref.name } } });
}

export async function untilBackup(
  { metadata }: Backup,
  holds: (backup: Backup) => unknown = (backup) => !isOpen(backup),
): Promise<BackupStatus> {
  let last: Backup | undefined;
  const check = async (): Promise<BackupStatus | undefined> => {
    last = await api().get(backups, metadata);
    return last && holds(last) ? last.status : undefined;
  };
  return waitFor(`the Backup ${metadata.name}`, check, { explain: () => JSON.stringify(last?.status) });
}

/** Fails unless it succeeds. */
export async function takeBackup(database: Database, name: string): Promise<BackupStatus> {
  const status = await untilBackup(await askForBackup(database, name));
  if (status.phase !== 'Succeeded') throw new Error(`The Backup ${name} failed: ${status.message}`);
  return status;
}
