import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readObjects } from '../../src/cli/manifests/objects.ts';
import { kubectl } from '../../tools/testbed/api.ts';
import { ACCEPTED, AGAINST_A_RULE, REFUSED } from '../manifest-corpus.ts';

const tryOut = (path, input) => kubectl(['apply', '--dry-run=server', '-o', 'json', '-f', path], input);

test('the API server accepts what validate accepts, and reads the same values', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'baton-corpus-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  ACCEPTED.forEach((text, index) => writeFileSync(join(folder, `${100 + index}.yaml`), text));
  const { items } = JSON.parse(await tryOut(folder));
  const { manifests } = readObjects(ACCEPTED.map((text) => ({ file: 'tried', text })));
  expect(manifests.map(({ object }) => object.spec)).toEqual(items.map(({ spec }) => spec));
  expect(items).toHaveLength(ACCEPTED.length);
});

test.concurrent.for(REFUSED.map(([text, advice]) => [advice, text]))(
  'kubectl apply refuses the manifest of which validate says %s',
  async ([, text], { expect }) => {
    await expect(tryOut('-', text)).rejects.toThrow(
      /is invalid|strict decoding error|error (parsing|validating)|unable to decode|no matches for kind|no objects|generate name/,
    );
  },
);

test.concurrent.for(AGAINST_A_RULE.map(([text, advice]) => [advice, text]))(
  'the API server says %s',
  async ([advice, text], { expect }) => {
    await expect(tryOut('-', text)).rejects.toThrow(advice);
  },
);

test('a misspelt field in the pod template is named in status', async () => {
  const containers = [{ name: 'engine', image: 'any', command: ['any'], volumeMount: [] }];
  const spec = { replicas: 1, template: { spec: { containers } }, retention: { whenDeleted: 'Delete' } };
  const manifest = { apiVersion: 'baton.dev/v1alpha1', kind: 'MemberSet', metadata: { name: 'misspelt' }, spec };
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  const said = () => kubectl(['get', 'bms/misspelt', '-o', 'jsonpath={.status.conditions[*].message}']);
  await expect
    .poll(said, { timeout: 60_000, interval: 1000 })
    .toMatch('unknown field "spec.containers[0].volumeMount"');
  await kubectl(['delete', 'bms/misspelt']);
});
