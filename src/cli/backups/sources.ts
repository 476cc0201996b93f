/** The Cluster or the bucket that a command takes its backups from. */
import type { Cluster } from '../../api/cluster.ts';
import { clusters } from '../../api/cluster.ts';
import type { BackupSettings, Recovery, S3 } from '../../api/repository.ts';
import type { Api } from '../api.ts';
import { CliError } from '../errors.ts';
import { getNamed, parseTarget } from '../target.ts';

export interface BucketFlags {
  repository?: Pick<S3, 'bucket' | 'prefix'>;
  endpoint?: string;
  region?: string;
}

export interface GoalFlags {
  backup?: string;
  time?: string;
}

export type BackedUp = Cluster & { spec: { backup: BackupSettings } };

export async function backedUpCluster(api: Api, text: string): Promise<BackedUp> {
  const cluster = await getNamed(api, clusters, parseTarget(text, 'Cluster').name);
  if (cluster.spec.backup) return cluster as BackedUp;
  throw new CliError(`${cluster.metadata.name} has no repository: set its spec.backup`);
}

export const s3Of = ({ repository, endpoint, region }: BucketFlags): S3 | undefined =>
  repository && { ...repository, endpoint, region };

/** It names the dataset, since the repository may hold others of the same name. */
export function recoveryFrom({ metadata, spec, status }: BackedUp, { backup, time }: GoalFlags): Recovery {
  const dataset = status?.backup?.dataset;
  if (dataset !== undefined) return { repository: spec.backup.repository, dataset, backup, targetTime: time };
  throw new CliError(`${metadata.name} has not read its bucket yet. Its status says why`);
}
