import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { hasEnded, operations } from '../../src/api/operation.ts';
import { api } from '../../tools/testbed/api.ts';
import { waitFor } from '../../src/check/waiting.ts';

let count = 0;

/** Keeps the database up for the tests of one suite. */
export function runs(database, component?) {
  beforeAll(async () => {
    await database.create(component);
    await database.untilConverged();
  });
  afterEach(() => database.stopWriters());
  afterAll(() => database.removeWithData());
}

/** Creates an Operation on the database, and gives ways to follow it. */
export async function ask(database, spec) {
  const ref = { namespace: database.ref.namespace, name: `${database.ref.name}-${process.pid}-${++count}` };
  const { apiVersion, kind } = operations;
  const target = { kind: database.kind, name: database.ref.name };
  await api().create(operations, {
    apiVersion,
    kind,
    metadata: ref,
    spec: { target, ttlSecondsAfterFinished: 300, ...spec },
  });
  const read = () => api().get(operations, ref);
  const until = async (what, holds) => {
    const check = async () => {
      const operation = await read();
      return operation.status.phase && (holds(operation.status) || hasEnded(operation)) && operation.status;
    };
    const explain = async () => JSON.stringify((await read()).status);
    return waitFor(`${ref.name} ${what}`, check, { explain, timeoutMs: 180_000 });
  };
  const ended = () => until('to end', () => false);
  return {
    name: ref.name,
    read,
    until,
    ended,
    cancel: () => api().patch(operations, ref, { spec: { cancel: true } }),
    async succeeded() {
      const status = await ended();
      expect(status.phase, status.message).toBe('Succeeded');
      return status;
    },
  };
}

export const perform = async (database, spec) => (await ask(database, spec)).succeeded();

export async function expectRefused(database, spec, reason, message) {
  const status = await (await ask(database, spec)).ended();
  expect(status).toMatchObject({ phase: 'Failed', reason, message: expect.stringContaining(message) });
  expect(status.startTime).toBeUndefined();
}

export async function rolesOf(database) {
  const { leader, members } = await database.setStatus();
  return { leader, followers: members.map(({ name }) => name).filter((name) => name !== leader) };
}
