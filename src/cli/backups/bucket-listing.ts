/** Reads a bucket from this machine, for when no Cluster is left to ask. */
import { readFileSync } from 'node:fs';
import type { S3 } from '../../api/repository.ts';
import { messageOf } from '../../base/logger.ts';
import { goodBackups, readCatalogue, readDatasets } from '../../repository/catalogue.ts';
import { Folder } from '../../repository/folder.ts';
import { CliError } from '../errors.ts';

export interface Listed {
  dataset: string;
  owner: string;
  engine: string;
  version: string | undefined;
  id: string;
  /** `Superseded` holds writes that a failover gave up, and is recovered only by its name. */
  state: 'Good' | 'Superseded' | 'Damaged';
  completedAt: string | undefined;
  storedBytes: number | undefined;
  damage: string | undefined;
}

async function list(s3: S3): Promise<Listed[]> {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
    AWS_CA_BUNDLE,
  } = process.env;
  if (!accessKeyId || !secretAccessKey)
    throw new Error('--repository needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment');
  const authority = AWS_CA_BUNDLE ? readFileSync(AWS_CA_BUNDLE, 'utf8') : undefined;
  const root = Folder.at({ s3, keys: { accessKeyId, secretAccessKey, sessionToken }, authority });
  const listed: Listed[] = [];
  for (const { id: dataset, owner } of await readDatasets(root)) {
    const catalogue = await readCatalogue(root.within(dataset));
    const good = goodBackups(catalogue);
    for (const { id, manifest, damage } of catalogue.stored.filter((one) => one.manifest ?? one.damage))
      listed.push({
        dataset,
        owner: `${owner.namespace}/${owner.set}`,
        engine: owner.engine,
        version: manifest?.version,
        id,
        state: !manifest ? 'Damaged' : good.includes(manifest) ? 'Good' : 'Superseded',
        completedAt: manifest?.completedAt,
        storedBytes: manifest?.files.reduce((sum, { bytes }) => sum + bytes, 0),
        damage,
      });
  }
  return listed;
}

export const listBucket = (s3: S3): Promise<Listed[]> =>
  list(s3).catch((error: unknown) => Promise.reject(new CliError(messageOf(error))));
