import { expect, test } from 'vitest';
import { toAgent } from './messages.ts';

test("an agent takes a later operator's record whole, with kinds and fields that it has never heard of", () => {
  const rule = { members: ['a'], copies: 1, earlier: [], volumes: { a: 'v' }, lineage: [] };
  const change = { kind: 'Forced', from: 'a', by: 'someone' };
  const record = { format: 1, datasetId: 'd', epoch: 1, serial: 1, ...rule, change, witnesses: ['b'] };
  const order = { id: '1', record, generation: 1, parameters: {}, detectionSeconds: 2 };
  expect(toAgent.parse({ type: 'obey', order, urgency: 1 })).toEqual({ type: 'obey', order });
});
