import { expect, test } from 'vitest';
import { identityFaults } from './identity.ts';

const engine = { spec: { identityAnnotations: { role: 'arn:*:role/$(NAMESPACE)/*-$(CLUSTER)', fixed: 'a.c' } } };

test.each([
  [{ role: 'arn:1:role/shop/x-db', fixed: 'a.c' }, 0],
  [{ role: 'arn:1:role/bank/x-db' }, 1],
  [{ role: 'arn:1:role/shop/x-db2' }, 1],
  [{ fixed: 'abc', constructor: 'x' }, 2],
])('%j has %i faults', (annotations, count) => {
  const cluster = { metadata: { name: 'db', namespace: 'shop' }, spec: { identity: { annotations } } };
  expect(identityFaults(cluster, engine)).toHaveLength(count);
});
