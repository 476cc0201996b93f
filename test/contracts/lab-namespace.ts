import { kubectl } from '../../tools/testbed/api.ts';

/** Gives the name of a new namespace that is ready for pods. */
export async function createNamespace(prefix: string): Promise<string> {
  const namespace = `${prefix}-${crypto.randomUUID().slice(0, 8)}`;
  await kubectl(['create', 'namespace', namespace]);
  await kubectl(['wait', '--namespace', namespace, '--for=create', 'serviceaccount/default']);
  return namespace;
}

/** The pods go first and by force, so that nothing waits for a grace period. */
export async function removeNamespace(namespace: string): Promise<void> {
  await kubectl(['delete', 'pods', '--namespace', namespace, '--all', '--force', '--grace-period=0']);
  await kubectl(['delete', 'namespace', namespace, '--wait=false']);
}
