import { expect, test } from 'vitest';
import { DurableStorage } from './durable-storage.ts';

test('a core asks for replicas once, and again after it has merged into another cluster', async () => {
  let sites = ['B', 'C'];
  const asked = [];
  const answers = { '/ds/sites': () => sites, '/ds/storages': () => ['messages'] };
  const api = {
    get: async (path) => answers[path]?.() ?? { node: path.at(-1), up: true, shards: [] },
    send: async (_method, path) => asked.push(path),
  };
  const storage = new DurableStorage('C');
  const keepUp = () => storage.keepUp(api, () => true, AbortSignal.any([]));
  await keepUp();
  await keepUp();
  expect(asked).toEqual(['/ds/storages/messages/replicas/C']);
  sites = ['A', 'B', 'C'];
  await keepUp();
  expect(asked).toHaveLength(2);
});
