import { expect, test } from 'vitest';
import { peersOf } from './network-peers.ts';

const judged = (...from) => peersOf({ spec: { networkPolicy: { from } } });

test.each([
  [
    { namespaceSelector: { matchLabel: { team: 'shop' } } },
    '[0].namespaceSelector: there is no field matchLabel. Write',
  ],
  [{ podSelector: { app: 'shop' } }, '[0].podSelector: there is no field app'],
  [{ namespaceSelector: {}, podselector: { matchLabels: { app: 'shop' } } }, '[0]: there is no field podselector'],
  [{ ipBlock: { cidr: '10.0.0.0/8', exclude: ['10.1.0.0/16'] } }, '[0].ipBlock: there is no field exclude'],
  [{ ipBlock: { cidr: '10.0.0.0/99' } }, '[0].ipBlock.cidr: write a range'],
  [{}, '[0]: write either selectors or an ipBlock'],
])('%j lets nobody in', (peer, advice) => {
  const { from, faults } = judged(peer);
  expect([from, faults[0]]).toEqual([undefined, expect.stringContaining(`spec.networkPolicy.from${advice}`)]);
});

test('peers come out as the API server stores them', () => {
  const exists = { key: 'app', operator: 'Exists' };
  const given = [
    { namespaceSelector: { matchLabels: {} }, podSelector: { matchExpressions: [{ ...exists, values: [] }] } },
    { ipBlock: { cidr: 'fd00::/8', except: [] } },
  ];
  expect(judged(...given).from).toEqual([
    { namespaceSelector: {}, podSelector: { matchExpressions: [exists] } },
    { ipBlock: { cidr: 'fd00::/8' } },
  ]);
});
