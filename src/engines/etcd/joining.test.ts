import { expect, test } from 'vitest';
import type { DriverContext } from '../../agent/driver.ts';
import { peersToJoin } from './joining.ts';

const context = { member: 's-1', domain: 'd' } as DriverContext;
const first = { name: 's-0', peerURLs: ['https://s-0.d:2380'] };
const own = (name: string) => ({ name, peerURLs: ['https://s-1.d:2380'] });

test('a member joins with the whole list, strangers and members that have not started included', () => {
  const stranger = { name: '', peerURLs: ['https://a:1', 'https://b:1'] };
  expect(peersToJoin(context, [first, own(''), stranger])).toEqual([
    ['peer0', 'https://s-0.d:2380'],
    ['s-1', 'https://s-1.d:2380'],
    ['peer2', 'https://a:1'],
    ['peer2', 'https://b:1'],
  ]);
});

test('a member does not join before it has been added', () => {
  expect(peersToJoin(context, [first])).toBeUndefined();
});

test('a member that lost its disk does not take its old place', () => {
  expect(peersToJoin(context, [first, own('s-1')])).toBeUndefined();
});
