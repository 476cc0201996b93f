import { afterAll, beforeAll } from 'vitest';
import { apiContract } from '../contracts/api/contract.ts';
import { labApi } from '../contracts/api/lab.ts';
import { createNamespace, removeNamespace } from '../contracts/lab-namespace.ts';

let namespace: string;

beforeAll(async () => {
  namespace = await createNamespace('api-contract');
});
afterAll(() => removeNamespace(namespace));

apiContract((body) => body(labApi(namespace)));
