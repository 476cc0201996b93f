import { expect, test } from 'vitest';
import { kubectl } from '../../tools/testbed/api.ts';

const exec = { exec: { command: ['true'] } };
const template = { spec: { containers: [{ name: 'engine', image: 'any', command: ['any'] }] } };
const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: {} }];
const probed = (roles, more = {}) => ({ roles, actions: { roleProbe: exec, ...more } });
const leader = { name: 'a', leader: true };

const tryOut = (kind, spec) => {
  const manifest = { apiVersion: 'baton.dev/v1alpha1', kind, metadata: { name: 'tried' }, spec };
  return kubectl(['apply', '--dry-run=server', '-f', '-'], JSON.stringify(manifest));
};
const memberSet = (spec) => tryOut('MemberSet', { template, volumeClaimTemplates, ...spec });

test.each([
  [{}],
  [probed([leader, { name: 'b', voter: false }], { switchover: exec })],
  [{ driver: 'etcd', roles: [{ name: 'follower', access: 'ReadOnly' }], retire: ['tried-1'] }],
])('a MemberSet with %j is accepted', async (spec) => {
  expect(await memberSet(spec)).toContain('created');
});

test.each([
  [probed([leader, { name: 'b', leader: true }]), 'two roles are marked as leader'],
  [probed([leader, { name: 'a' }]), 'two roles have the same name'],
  [probed([{ ...leader, voter: false }]), 'a leader votes'],
  [probed([{ name: 'a' }], { switchover: exec }), 'needs a role with leader: true'],
  [probed([leader], { memberJoin: exec }), 'judged by memberList'],
  [probed([leader], { logSync: {} }), 'either exec or http'],
  [{ roles: [leader] }, 'learnt from actions.roleProbe'],
  [{ driver: 'postgres', roles: [{ name: 'follower', access: 'ReadWrite' }] }, 'roles contradict the postgres driver'],
  [{ driver: 'etcd', actions: { roleProbe: exec } }, 'remove driver or actions'],
  [{ driver: 'valkey', durability: 'Required' }, 'does not offer this durability'],
  [{ driver: 'postgres', volumeClaimTemplates: [] }, 'needs a volume'],
  [{ failover: { mode: 'Manual' } }, 'cannot hold a failover back'],
  [{ parameters: { a: 'b' } }, 'move them to startupParameters'],
  [{ services: [{ name: 'x', roles: ['nobody'] }] }, 'a role that is not declared'],
  [{ port: 7471 }, "are the agent's"],
  [{ volumeClaimTemplates: [{ metadata: { name: 'baton-run' }, spec: {} }] }, "Baton's own"],
  [{ services: [{ name: 'x', ports: [{ port: 1 }, { port: 1 }] }] }, 'same number or name'],
  [{ retire: ['other-1'] }, 'names a pod that is no member'],
  [{ template: { ...template, metadata: { labels: { 'a b': 'c' } } } }, 'not a valid name'],
])('a MemberSet with %j is refused', async (spec, advice) => {
  await expect(memberSet(spec)).rejects.toThrow(advice);
});

test('a misspelt field in the pod template is named in status', async () => {
  const containers = [{ ...template.spec.containers[0], volumeMount: [] }];
  const spec = { replicas: 1, template: { spec: { containers } }, retention: { whenDeleted: 'Delete' } };
  const manifest = { apiVersion: 'baton.dev/v1alpha1', kind: 'MemberSet', metadata: { name: 'misspelt' }, spec };
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  const said = () => kubectl(['get', 'bms/misspelt', '-o', 'jsonpath={.status.conditions[*].message}']);
  await expect
    .poll(said, { timeout: 60_000, interval: 1000 })
    .toMatch('unknown field "spec.containers[0].volumeMount"');
  await kubectl(['delete', 'bms/misspelt']);
});

test('an Engine with contradictory roles is refused', async () => {
  const component = { command: ['any'], port: 1, user: 1, ...probed([leader, { name: 'b', leader: true }]) };
  const spec = { defaultVersion: '1', versions: [{ version: '1', image: 'any' }], components: { tried: component } };
  await expect(tryOut('Engine', spec)).rejects.toThrow('two roles are marked as leader');
});
