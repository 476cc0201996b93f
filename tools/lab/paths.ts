import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url));

/** Fixed, because a machine runs one lab and `down` must find it from any clone. */
export const stateDirectory = '/var/lib/baton-lab';

export const state = {
  apiSocket: join(stateDirectory, 'api.sock'),
  auditLog: join(stateDirectory, 'logs', 'audit.log'),
  bin: join(stateDirectory, 'bin'),
  ceph: join(stateDirectory, 'ceph'),
  cgroups: join(stateDirectory, 'cgroups.json'),
  clientCache: join(stateDirectory, 'client-cache'),
  config: join(stateDirectory, 'config'),
  etcd: join(stateDirectory, 'etcd'),
  images: join(stateDirectory, 'images.json'),
  logs: join(stateDirectory, 'logs'),
  namespaces: join(stateDirectory, 'namespaces'),
  nodeImage: join(stateDirectory, 'node-image'),
  nodes: join(stateDirectory, 'nodes'),
  s3: join(stateDirectory, 's3'),
  started: join(stateDirectory, 'started'),
  volumes: join(stateDirectory, 'volumes'),
};

export function cacheDirectory(): string {
  const { BATON_LAB_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(BATON_LAB_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'baton-lab'));
}

/** The lab's programs and `baton` first. The sbin folders come last, since the PATH of sudo or cron may lack them. */
export function searchPath(): string {
  return [state.bin, join(repositoryRoot, 'bin'), process.env.PATH, '/usr/sbin', '/sbin'].filter(Boolean).join(':');
}
