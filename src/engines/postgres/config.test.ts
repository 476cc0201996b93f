import { expect, test } from 'vitest';
import { catalogue } from './catalogue.ts';
import { NOBODY, renderConfig, renderParameters, standbyNames } from './config.ts';

const context = { member: 'm', port: 5432, runDirectory: '/run', keyringDirectory: '/keys' };
const posture = { acknowledgers: NOBODY, admitsMembers: false, isEager: false, detectionSeconds: 2 };
const effective = (text) => Object.fromEntries(text.split('\n').map((line) => line.split(' = ')));

test('a value stays one quoted value', () => {
  expect(renderParameters({ a: "x'\nfsync = off\\" })).toBe("a = 'x''\\nfsync = off\\\\'\n");
});

test.each(['a b', 'a\nb', '#a', 'include', 'INCLUDE_DIR', ''])('%j is refused as a name', (name) => {
  expect(() => renderParameters({ [name]: '1' })).toThrow('is not the name of a parameter');
});

test("a MemberSet's parameters cannot override what the promises rest on", () => {
  const config = effective(renderConfig(context, posture, { fsync: 'off', synchronous_standby_names: '' }, 2 ** 30));
  expect(config).toMatchObject({ fsync: "'on'", synchronous_standby_names: "'ANY 1 (baton_nobody)'" });
});

test('every parameter in the catalogue takes effect on a follower', () => {
  const user = Object.fromEntries(Object.keys(catalogue).map((name) => [name, 'mine']));
  const following = { ...posture, upstream: { connection: '', slot: '' } };
  const config = effective(renderConfig(context, following, user, 2 ** 30));
  expect(Object.keys(catalogue).filter((name) => config[name] !== "'mine'")).toEqual([]);
});

test('the rule lists members by name', () => {
  expect(standbyNames({ names: ['a-0', 'a-1'], count: 1 })).toBe('ANY 1 ("a-0", "a-1")');
  expect(standbyNames({ names: ['a-0'], count: 0 })).toBe('');
});
