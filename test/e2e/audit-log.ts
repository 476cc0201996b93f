import { readFileSync } from 'node:fs';
import { auditLogPath } from '../../tools/lab/lab.ts';

const lines = () => readFileSync(auditLogPath(), 'utf8').split('\n').slice(0, -1);

/** Gives a function that lists what the operator has tried to write since, as the API server itself logged it. */
export function operatorWritesFromNow() {
  const from = lines().length;
  return () =>
    lines()
      .slice(from)
      .map((line) => JSON.parse(line))
      .filter(({ user }) => user.username.endsWith(':baton-operator'))
      .map(({ verb, objectRef: { resource, subresource, name }, responseStatus: { code } }) => ({
        verb,
        resource: subresource ? `${resource}/${subresource}` : resource,
        name,
        succeeded: code < 300,
      }));
}

export function podsCreated(writes) {
  const creations = writes.filter(
    ({ verb, resource, succeeded }) => verb === 'create' && resource === 'pods' && succeeded,
  );
  return creations.map(({ name }) => name);
}
