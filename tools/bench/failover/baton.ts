import { operations } from '../../../src/api/operation.ts';
import { api } from '../../testbed/api.ts';
import { bundledClient } from '../../testbed/clients.ts';
import { Database } from '../../testbed/database.ts';
import type { Contender } from './contender.ts';

export const BATON = 'Baton';

export function byBaton(engineName: string, engine: RegExp): Contender {
  const database = new Database('bench', engineName);
  return {
    name: BATON,
    engine,
    async create() {
      await database.create();
      await database.untilConverged();
      return { client: bundledClient(engineName), credentials: await database.credentials() };
    },
    remove: () => database.removeWithData(),
    pods: () => database.pods(),
    untilWhole: () => database.untilConverged().then(() => database.leader()),
    beginSwitchover: () =>
      api().create(operations, {
        apiVersion: operations.apiVersion,
        kind: operations.kind,
        metadata: { ...database.ref, name: `bench-${Date.now()}` },
        spec: { target: { name: database.ref.name }, switchover: {}, ttlSecondsAfterFinished: 0 },
      }),
    beginRoll: () => database.change({ restartedAt: new Date().toISOString() }),
  };
}
