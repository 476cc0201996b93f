/** What the npm package exports: each resource's type, where the API serves it, and its schemas. */
export { type Backup, backupResource, backups } from './backup.ts';
export { type Cluster, clusterResource, clusters } from './cluster.ts';
export { crdOf } from './crd.ts';
export { type Engine, engineResource, engines } from './engine.ts';
export { type MemberSet, memberSetResource, memberSets } from './member-set.ts';
export { type Operation, operationResource, operations } from './operation.ts';
export { type RbdMirror, rbdMirrorResource, rbdMirrors } from './rbd-mirror.ts';
export { resources } from './resources.ts';
