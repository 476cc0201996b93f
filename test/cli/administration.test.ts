import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { withRegistry } from '../../src/api/images.ts';
import { ANNOTATION } from '../../src/api/names.ts';
import { operatorObjects } from '../../src/install/operator.ts';
import { mockWithCluster } from './fixtures.ts';
import { baton } from './run.ts';

const run = ({ env }, line) => baton(line.split(' '), { env });
const ofKind = ({ objects }, kind) => structuredClone(objects.filter((one) => one.kind === kind));

test('on a Cluster that Flux tracks, an edit is printed, and made only if it is forced', async () => {
  const mock = await mockWithCluster();
  const [cluster] = ofKind(mock, 'Cluster');
  mock.put({ ...cluster, metadata: { ...cluster.metadata, labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } } });
  const { code, stdout, stderr } = await run(mock, 'scale orders --replicas 5 --no-wait');
  expect([code, parse(stdout).spec, ofKind(mock, 'Operation')]).toEqual([
    1,
    { components: { db: { replicas: 5 } } },
    [],
  ]);
  expect(stderr).toContain('Flux tracks Cluster orders, so nothing was changed');
  expect(await run(mock, 'scale orders --replicas 5 --dry-run')).toMatchObject({ code: 1, stdout });
  expect(await run(mock, 'scale orders --replicas 5 --no-wait --force')).toMatchObject({ code: 0 });
  expect(await run(mock, 'restart orders --no-wait')).toMatchObject({ code: 0 });
  expect(ofKind(mock, 'Operation')).toHaveLength(2);
});

test('list --outdated shows a newer version, and old agents', async () => {
  const mock = await mockWithCluster();
  for (const object of operatorObjects({ namespace: 'baton-system', image: 'baton:2' })) mock.put(object);
  const withAgent = (pod, image) => ({
    ...pod,
    metadata: { ...pod.metadata, annotations: { [ANNOTATION.agentImage]: image } },
  });
  for (const pod of ofKind(mock, 'Pod')) mock.put(withAgent(pod, 'baton:2'));
  expect((await run(mock, 'list --outdated')).stderr).toContain('No outdated Clusters');
  const [cluster] = ofKind(mock, 'Cluster');
  mock.put({ ...cluster, status: { ...cluster.status, newerVersion: '15.11' } });
  expect((await run(mock, 'list --outdated')).stdout).toMatch(/NEWER[^]*orders .* 15\.11/);
  mock.put(withAgent(ofKind(mock, 'Pod')[0], 'baton:1'));
  expect((await run(mock, 'list --outdated')).stdout).toMatch(/orders .* 1\/3/);
});

test('install --dry-run needs no cluster, and grants a namespace nothing in the others', async () => {
  const { stdout } = await baton('install --image a.example/baton:1 --watch shop --dry-run'.split(' '));
  const bindings = parseAllDocuments(stdout)
    .map((one) => one.toJSON())
    .filter(({ kind }) => kind.endsWith('RoleBinding'));
  expect(bindings.map(({ metadata, roleRef }) => `${roleRef.name} in ${metadata.namespace}`)).toEqual([
    'baton-engines in undefined',
    'baton:baton-system:served in shop',
    'baton:baton-system:cluster in undefined',
    'baton-operator in baton-system',
  ]);
});

test.each([
  ['postgres:15', 'm.example/all/docker.io/library/postgres:15'],
  ['valkey/valkey:9', 'm.example/all/docker.io/valkey/valkey:9'],
  ['quay.io/coreos/etcd:v3', 'm.example/all/quay.io/coreos/etcd:v3'],
  ['m.example/team/own:1', 'm.example/team/own:1'],
])('with a registry, %s is pulled as %s', (image, pulled) => expect(withRegistry(image, 'm.example/all')).toBe(pulled));
