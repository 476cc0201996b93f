import { backupResource } from './backup.ts';
import { clusterResource } from './cluster.ts';
import { engineResource } from './engine.ts';
import { memberSetResource } from './member-set.ts';
import { operationResource } from './operation.ts';
import { rbdMirrorResource } from './rbd-mirror.ts';
import type { Resource } from './schema.ts';

export const resources: Resource[] = [
  clusterResource,
  operationResource,
  backupResource,
  rbdMirrorResource,
  memberSetResource,
  engineResource,
];
