import { expect, it } from 'vitest';
import { labelMatcher } from './label-selector.ts';

it.each([
  ['', true],
  ['example.com/app=db', true],
  ['example.com/app==web', false],
  ['tier!=a', false],
  ['missing!=a', true],
  ['tier in (b, a),example.com/app', true],
  ['tier notin (a,b)', false],
  ['!missing, tier', true],
  ['!tier', false],
  ['constructor', false],
])('matches "%s": %s', (selector, expected) => {
  expect(labelMatcher(selector)({ 'example.com/app': 'db', tier: 'a' })).toBe(expected);
});

it('refuses what it cannot parse', () => {
  expect(() => labelMatcher('tier in a')).toThrow('not a valid label selector');
});
