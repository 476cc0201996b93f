import { expect, it } from 'vitest';
import { bytesOf } from './quantity.ts';

it.each([
  ['512', 512],
  ['2k', 2000],
  ['1.5Ki', 1536],
  ['10Gi', 10 * 2 ** 30],
  ['1e9', 1e9],
  ['1E', 1e18],
  ['1500m', 2],
])('reads %s', (quantity, bytes) => {
  expect(bytesOf(quantity)).toBe(bytes);
});

it('refuses what is not a size', () => {
  expect(() => bytesOf('10GB')).toThrow('"10GB" is not a size');
});
