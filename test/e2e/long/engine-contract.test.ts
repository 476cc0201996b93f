import { afterAll, beforeAll } from 'vitest';
import { up } from '../../../tools/lab/lab.ts';
import { engineContract } from '../../contracts/engine/contract.ts';
import { withPostgres } from '../../contracts/engine/postgres/lab.ts';
import type { MemberPod } from '../../contracts/engine/postgres/pods.ts';
import { startMemberPods } from '../../contracts/engine/postgres/pods.ts';
import { createNamespace, removeNamespace } from '../../contracts/lab-namespace.ts';

let namespace: string;
let pods: MemberPod[];

beforeAll(async () => {
  await up();
  namespace = await createNamespace('engine-contract');
  pods = await startMemberPods(namespace);
});
afterAll(() => removeNamespace(namespace));

engineContract((body) => withPostgres(pods, body));
