import { afterAll, beforeAll, describe } from 'vitest';
import { postgresEngine } from '../../../src/engines/postgres/definition.ts';
import { engineContract } from '../../contracts/engine/contract.ts';
import { withPostgres } from '../../contracts/engine/postgres/lab.ts';
import type { MemberPod } from '../../contracts/engine/postgres/pods.ts';
import { startMemberPods } from '../../contracts/engine/postgres/pods.ts';
import { createNamespace, removeNamespace } from '../../contracts/lab-namespace.ts';

describe.each(postgresEngine.spec.versions)('PostgreSQL $version', ({ image }) => {
  let namespace: string;
  let pods: MemberPod[];

  beforeAll(async () => {
    namespace = await createNamespace('engine-contract');
    pods = await startMemberPods(namespace, image);
  });
  afterAll(() => removeNamespace(namespace));

  engineContract((body) => withPostgres(pods, body));
});
