import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Gateway } from './gateway.ts';
import { nameOf, perform } from './membership.ts';

const DOMAIN = 's-members.default.svc';
const listed = (name: string, ID: string, isLearner = false) => ({
  ID,
  peerURLs: [`https://${name}.${DOMAIN}:2380`],
  isLearner,
});
// As doubles, these ids are all the same.
const members = [
  listed('s-0', '18446744073709551601'),
  listed('s-1', '18446744073709551602'),
  listed('s-2', '18446744073709551603', true),
];

/** A gateway whose leader is s-0, and which refuses the first changes with the given messages. */
async function leader(refusals: string[] = []) {
  const changes: [string | undefined, unknown][] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const id = members[0]?.ID;
      if (request.url === '/v3/cluster/member/list') return response.end(JSON.stringify({ members }));
      if (request.url === '/v3/maintenance/status')
        return response.end(JSON.stringify({ header: { member_id: id }, leader: id }));
      changes.push([request.url, body]);
      const message = refusals.shift();
      return response.writeHead(message ? 503 : 200).end(JSON.stringify({ message }));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const gateway = new Gateway((server.address() as AddressInfo).port, Buffer.alloc(32));
  onTestFinished(() => {
    gateway.close();
    server.close();
  });
  const run = (action: Parameters<typeof perform>[2]['action'], target: string) =>
    perform(gateway, DOMAIN, { action, target }, new AbortController().signal);
  return { changes, run };
}

test('a member is named by its URL, and a stranger by its id', () => {
  expect(nameOf(listed('s-1', '1'), DOMAIN)).toBe('s-1');
  const stranger = { ...listed('s-1', '18446744073709551602'), peerURLs: ['https://s-1.elsewhere.svc:2380'] };
  expect(nameOf(stranger, DOMAIN)).toBe('id-fffffffffffffff2');
});

test.each([
  ['memberJoin', 's-3', 'cluster/member/add', { peerURLs: [`https://s-3.${DOMAIN}:2380`], isLearner: true }],
  ['promote', 's-2', 'cluster/member/promote', { ID: '18446744073709551603' }],
  ['memberLeave', 's-1', 'cluster/member/remove', { ID: '18446744073709551602' }],
  ['switchover', 's-1', 'maintenance/transfer-leadership', { targetID: '18446744073709551602' }],
] as const)('%s of %s makes one change, to exactly that member', async (action, target, method, body) => {
  const { changes, run } = await leader();
  await run(action, target);
  expect(changes).toEqual([[`/v3/${method}`, body]]);
});

test.each([
  ['memberJoin', 's-2'],
  ['promote', 's-1'],
  ['memberLeave', 's-3'],
  ['switchover', 's-0'],
] as const)('%s of %s, which is done already, changes nothing', async (action, target) => {
  const { changes, run } = await leader();
  expect(await run(action, target)).toContain('already');
  expect(changes).toEqual([]);
});

test('a routine refusal is waited out', async () => {
  const { changes, run } = await leader(['etcdserver: unhealthy cluster', 'etcdserver: unhealthy cluster']);
  expect(await run('memberJoin', 's-3')).toBe('added s-3 as a learner');
  expect(changes).toHaveLength(3);
});

test("any other refusal fails at once, in etcd's words", async () => {
  const { changes, run } = await leader(['etcdserver: too many learner members in cluster']);
  await expect(run('memberJoin', 's-3')).rejects.toThrow('too many learner members');
  expect(changes).toHaveLength(1);
});

test('the leadership is not offered to a member that etcd does not list', async () => {
  const { changes, run } = await leader();
  await expect(run('switchover', 's-3')).rejects.toThrow("s-3 is not in etcd's member list");
  expect(changes).toEqual([]);
});
