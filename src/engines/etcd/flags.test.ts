import { expect, test } from 'vitest';
import { flagsOf } from './flags.ts';

test.each([
  ['Preferred', 'http://0.0.0.0:2379,https://0.0.0.0:2382'],
  ['Required', 'https://0.0.0.0:2382'],
  ['Disabled', 'http://0.0.0.0:2379'],
])('under %s, each scheme has a port of its own', (tlsMode, urls) => {
  const context = { member: 'm', domain: 'd', port: 2379, tlsMode, keyringDirectory: '/k', runDirectory: '/r' };
  expect(flagsOf(context, { isOpenToClients: true })).toContain(`--listen-client-urls=${urls},http://127.0.0.1:2377`);
});
