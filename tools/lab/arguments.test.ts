import { expect, it } from 'vitest';
import { parseArguments } from './arguments.ts';

it.each([
  ['up --bare', { verb: 'up', bare: true }],
  ['ceph b rbd ls', { verb: 'ceph', site: 'b', argv: ['rbd', 'ls'] }],
  ['ceph stop a', { verb: 'ceph stop', site: 'a' }],
  ['api stop', { verb: 'api stop' }],
  ['run kubectl --help', { verb: 'run', argv: ['kubectl', '--help'] }],
  ['node 2 psql --from api', { verb: 'node', node: 2, argv: ['psql', '--from', 'api'] }],
  ['cut 1', { verb: 'cut', node: 1, from: undefined }],
  ['cut 1 --from=peers', { verb: 'cut', node: 1, from: 'peers' }],
  ['loss 3 0.5', { verb: 'loss', node: 3, percent: 0.5 }],
])('understands %s', (line, invocation) => {
  expect(parseArguments(line.split(' '))).toEqual(invocation);
});

it.each([
  'start',
  'up --bar',
  'down 2',
  'run',
  'node 1',
  'cut n1',
  'cut 1 --from dns',
  'loss 1',
  'heal 1 2',
  'api',
  'ceph a',
  'ceph stop',
])('refuses %s', (line) => {
  expect(parseArguments(line.split(' '))).toBeUndefined();
});
