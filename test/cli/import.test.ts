import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { convertSources } from '../../src/cli/import/conversion.ts';
import { baton } from './run.ts';

const [machine, others] = ['machine', 'others'].map((name) => readFileSync(`test/imports/${name}.yaml`, 'utf8'));
const converted = (text) => convertSources([{ file: 'old.yaml', text }]);
const documents = () => parseAllDocuments(`${machine}---\n${others}`).map((document) => document.toJS());
const asList = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

test('each format is carried over whole, with the defaults that differ', () => {
  const { objects, findings } = converted(asList(documents()));
  expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
  expect(objects.map(({ spec, stringData }) => spec ?? stringData)).toMatchObject([
    { replicas: 3, port: 2379, roles: [{ leader: true }, { access: 'ReadOnly' }] },
    { target: { kind: 'MemberSet', name: 'notes-kv' }, restart: {} },
    {
      version: '15.20',
      components: { postgres: { durability: 'Async', parameters: { work_mem: '8MB' } } },
      databases: [{ name: 'shop', owner: 'shop' }],
      backup: { schedule: '30 2 * * *', retention: '62d' },
    },
    { engine: 'valkey', deletionProtection: true },
    { scale: { replicas: 3 } },
    { 'roots.conf': expect.stringContaining('evaluation') },
    { components: { replicant: { replicas: 4, update: { maxSurge: 0, maxUnavailable: 1 } } } },
    { rebalance: { connectionEvictionRate: 20 } },
    { count: 2, peers: { secretNames: ['site-b'] } },
  ]);
});

const pathsOfMappings = (value, path) =>
  typeof value === 'object'
    ? [
        ...(Array.isArray(value) ? [] : [path]),
        ...Object.keys(value).flatMap((key) => pathsOfMappings(value[key], [...path, key])),
      ]
    : [];

test('a field that is added anywhere is either in the output or reported', () => {
  const paths = documents().flatMap(({ kind, spec }, index) =>
    kind === 'CephBlockPool' ? [] : pathsOfMappings(spec, [index, 'spec']),
  );
  const silent = paths.filter((path) => {
    const items = documents();
    path.reduce((holder, key) => holder[key], items).canary = 'sings';
    return !JSON.stringify(converted(asList(items))).includes('canary');
  });
  expect([paths.length > 40, silent]).toEqual([true, []]);
});

test('a Rebalance that leaves every setting out keeps its verb', () => {
  const items = documents();
  delete items.find(({ kind }) => kind === 'Rebalance').spec.rebalanceStrategy;
  expect(converted(asList(items)).objects.map(({ spec }) => spec?.rebalance)).toContainEqual({});
});

test('a claim that asks for no storage class is reported', () => {
  const items = documents();
  items.find(({ apiVersion }) => apiVersion.includes('cnpg')).spec.storage = { pvcTemplate: { storageClassName: '' } };
  expect(JSON.stringify(converted(asList(items)).findings)).toContain('cannot ask for no class');
});

test.each([
  ['an unknown version', others.replace('cnpg.io/v1', 'cnpg.io/v9'), 1, 'is not known'],
  ['a template', others.replace('instances: 3', 'instances: {{ .Values.size }}'), 5, 'Render it first'],
  ['a second object of one name', `${machine}---\n${machine}`, expect.any(Number), 'a second MemberSet'],
  ['only other kinds', 'apiVersion: v1\nkind: Service\n', undefined, 'holds nothing'],
])('%s is an error', (_, text, line, words) => {
  const error = converted(text).findings.find(({ severity }) => severity === 'error');
  expect([error.line, error.message]).toEqual([line, expect.stringContaining(words)]);
});

test('what is left out is listed, and fails only under --strict', async () => {
  const input = others.replace('  instances: 3', '  instances: 3\n  logLevel: debug').replaceAll('\n', '\r\n');
  const [lenient, strict] = await Promise.all(
    [[], ['--strict']].map((flags) => baton(['import', '-f', '-', ...flags], { input })),
  );
  expect(lenient.stderr).toMatch(/:6: warning: spec.logLevel: left out/);
  expect([lenient.code, strict.code, strict.stdout]).toEqual([0, 1, '']);
  expect((await baton(['validate', '-f', '-'], { input: lenient.stdout })).code).toBe(0);
});
