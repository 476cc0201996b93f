import { expect, test } from 'vitest';
import { pods } from '../kube/kinds.ts';
import { Applier } from './applier.ts';

test('what takes a member down is sent while its plan is fresh, however long other writes wait', () => {
  const sent = [];
  const client = Object.fromEntries(
    ['create', 'evict', 'remove'].map((verb) => [verb, async () => void sent.push(verb)]),
  );
  const applier = new Applier(client, {}, {}, () => new Promise(() => {}));
  const object = { metadata: { name: 'kv-0' } };
  void applier.apply(
    object,
    ['create', 'evict', 'delete'].map((verb) => ({ verb, kind: pods, object })),
  );
  expect(sent).toEqual(['evict', 'remove']);
});
