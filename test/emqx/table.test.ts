import { expect, test, vi } from 'vitest';

vi.mock('./stand-in/boot.ts', () => ({ dataDirectory: '', isCore: false }));

async function tableOf(rows) {
  vi.resetModules();
  const table = await import('./stand-in/table.ts');
  table.merge(rows);
  return table;
}

test('nodes of the stand-in swap only the minutes in which they differ', async () => {
  const hour = Array.from({ length: 3600 }, (_, second) => ({
    key: `retained/${second}`,
    value: 1,
    at: second * 1000,
  }));
  const [ahead, behind] = [await tableOf(hour), await tableOf(hour.toReversed().slice(1))];
  ahead.merge([{ key: 'retained/0', value: 2, at: 3_599_500 }]);
  const swapped = ahead.rowsUnlike(behind.checksums());
  expect(swapped).toHaveLength(120);
  behind.merge(swapped);
  expect([behind.get('retained/0'), behind.get('retained/3599')]).toEqual([2, 1]);
  expect(ahead.rowsUnlike(behind.checksums())).toEqual([]);
});
