import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { MAX_ALIASES, MAX_BYTES, MAX_DEPTH } from '../../src/cli/manifests/limits.ts';
import { validateSources } from '../../src/cli/manifests/validation.ts';
import { ACCEPTED, AGAINST_A_RULE, REFUSED } from '../manifest-corpus.ts';
import { baton } from './run.ts';

const CLEAN = `apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  engine: postgres
  version: "15.20"
  components:
    postgres:
      resources:
        requests: {memory: 1Gi}
        limits: {memory: 1Gi}
`;
const object = parse(CLEAN);

const check = (...texts) => validateSources(texts.map((text, index) => ({ file: `${index}.yaml`, text })));
const said = (...texts) =>
  check(...texts).findings.map(({ line, severity, field, message }) =>
    [line, severity, field, message].filter(Boolean).join(': '),
  );
const errors = (...texts) => said(...texts).filter((line) => /^(\d+: )?error/.test(line));

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'baton-validate-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

test.each(ACCEPTED)('what the API server accepts is valid (%#)', (text) => expect(errors(text)).toEqual([]));

test.each([...REFUSED, ...AGAINST_A_RULE].map(([text, advice]) => [advice, text]))(
  'validate says %s',
  (advice, text) => {
    expect(errors(text).join('\n')).toContain(advice);
  },
);

test.each(
  Object.entries({
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'empty documents': `---\n# a comment\n---\n\n--- # another\n${CLEAN}...\n---\nnull\n---`,
    'a byte-order mark after a separator': `---\n\uFEFF${CLEAN}`,
    JSON: JSON.stringify(object),
    'JSON with tabs': JSON.stringify(object, undefined, '\t'),
    'a List': stringify({ apiVersion: 'v1', kind: 'List', metadata: { resourceVersion: '' }, items: [object] }),
    'an alias': CLEAN.replace('requests: {', 'requests: &r {').replace('limits: {memory: 1Gi}', 'limits: *r'),
    'a merge': CLEAN.replace('requests: {', 'requests: &r {').replace('limits: {memory: 1Gi}', 'limits: {<<: *r}'),
    "the server's own fields": stringify({
      ...object,
      metadata: { name: 'orders', uid: 'u', generation: 2, managedFields: [{ fieldsV1: { 'f:spec': {} } }] },
      status: { phase: 'Running', highestVersionRun: '18.6' },
    }),
  }),
)('a manifest with %s reads as the clean one', (_, text) => {
  const { manifests, findings } = check(text);
  expect(findings).toEqual([]);
  expect(manifests.map((manifest) => manifest.object.spec)).toEqual([object.spec]);
});

test('JSON objects may follow each other, and keep their lines', () => {
  const second = { ...object, metadata: { name: 'b', annotations: { a: '}"{\\' } }, spec: { engine: 7 } };
  expect(said(`${JSON.stringify(object)}\n\n${JSON.stringify(second)}\n`)).toEqual([
    '3: error: spec.engine: without quotes, 7 is read as a number. Write "7".',
  ]);
});

test("the server's faults and the operator's come at once, each on its line", () => {
  const faulty = `${CLEAN.replace('"15.20"', '15.10')}      storge: {}\n      parameters:\n        max_conections: 5\n        a.b: 1\n`;
  expect(said(`a: [\n---\n${faulty}`.replaceAll('\n', '\r\n')).slice(1)).toEqual([
    '15: error: spec.components.postgres.storge: unknown field. Did you mean storage?',
    '9: error: spec.version: without quotes, 15.10 is read as a number. Write "15.10".',
    expect.stringMatching(/^17: error: \S+parameters.max_conections: .* Did you mean max_connections\?$/),
    expect.stringMatching(/^18: error: \S+parameters.a.b: the Engine's catalogue has no such parameter/),
  ]);
});

test('what kubectl would silently drop is pointed out', () => {
  expect(said(`${CLEAN}  version: "15"\n`)).toEqual([expect.stringMatching(/^13: warning: "version" .* line 7/)]);
  expect(said(CLEAN, CLEAN)).toEqual([expect.stringMatching(/warning: Cluster orders is also at 0.yaml:1/)]);
  expect(errors(`${CLEAN}...\n${CLEAN}`)).toEqual([expect.stringMatching(/^14: .* --- alone/)]);
});

test('a component that is left empty draws a warning, and a parameter of another is traced to it', () => {
  const nats = (components) => stringify({ ...object, spec: { engine: 'nats', components } });
  expect(said(nats({ leaf: null }))).toEqual([expect.stringMatching(/warning: spec.components.leaf: .* Write \{\}/)]);
  expect(said(nats({ core: { parameters: { max_connections: 20 } } })).join()).toContain('only the component leaf');
});

test.each([
  ['{rebuildAfterSeconds: 60}', [/warning: .*storage.rebuildAfterSeconds: .* onNodeLoss: Rebuild/]],
  ['{size: 1Gi, autoGrow: {limit: 1000Mi}}', [/warning: .*storage.autoGrow.limit: .* above the size, 1Gi/]],
  ['{size: 1Gi, autoGrow: {limit: 2Gi}, onNodeLoss: Rebuild, rebuildAfterSeconds: 60}', []],
])('storage: %s draws a warning for each field that does nothing', (storage, warnings) => {
  expect(said(`${CLEAN}      storage: ${storage}\n`)).toEqual(warnings.map((one) => expect.stringMatching(one)));
});

test("another operator's Cluster is skipped", () => {
  expect(said(CLEAN.replace('baton.dev/v1alpha1', 'postgresql.cnpg.io/v1'))).toEqual([
    "1: note: skipped Cluster (postgresql.cnpg.io/v1), which is not Baton's.",
  ]);
});

test('a Cluster is judged by an Engine in another file', () => {
  const [cluster, engine] = ['zookeeper', 'zookeeper-engine'].map((name) =>
    readFileSync(`examples/${name}.yaml`, 'utf8'),
  );
  expect(errors(cluster, engine)).toEqual([]);
  expect(errors(cluster)).toEqual([expect.stringContaining('give its file with another -f')]);
  expect(errors(cluster, engine.replace('defaultVersion', 'x'))).not.toContainEqual(
    expect.stringContaining('spec.engine'),
  );
  expect(errors(CLEAN.replace('engine: postgres', 'engine: postgress'))[0]).toContain('Did you mean postgres?');
});

const laughs = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
const chain = Array.from({ length: MAX_DEPTH + 1 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}]`);

test.each([
  ['brackets', '['.repeat(1_000_000), `${MAX_DEPTH} levels`],
  ['lists', '- '.repeat(1_000_000), `${MAX_DEPTH} levels`],
  ['aliases that nest', ['a0: &a0 x', ...chain].join('\n'), `${MAX_DEPTH} levels`],
  ['aliases', `a: &a x\nb: [${'*a, '.repeat(MAX_ALIASES + 1)}]`, `${MAX_ALIASES} aliases`],
  ['aliases that double', ['a0: &a0 x', ...laughs].join('\n'), 'more than 3 MiB'],
  ['an alias inside its anchor', 'a: &a [*a]', 'has no anchor'],
])('%s past the limit are refused', (_, text, limit) => {
  expect(said(text)).toEqual([expect.stringContaining(limit)]);
});

test('no damage to a manifest makes validate throw', () => {
  const junk = fc.constantFrom(
    '',
    ':',
    ' ',
    '\n',
    '- ',
    '{',
    ']',
    '"',
    '*a',
    '&a ',
    '<<: ',
    'null',
    '1',
    '? ',
    '!',
    '[]',
    '{}',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), junk), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...ACCEPTED), edits, (text, some) => {
    const damaged = some.reduce((all, [at, length, put]) => {
      const start = at % all.length;
      return all.slice(0, start) + put + all.slice(start + length);
    }, text);
    const { manifests, findings } = check(damaged);
    expect(manifests.length + findings.length).toBeGreaterThan(0);
  });
  fc.assert(property, { numRuns: 1000 });
});

describe('the command', () => {
  const utf16 = Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le');

  test('reads files, directories and standard input, in each encoding', async () => {
    const named = (name) => CLEAN.replace('orders', name);
    const cwd = folderWith({
      'all/a.yml': `\uFEFF${named('a')}`,
      'all/b.yaml': Buffer.from(`\uFEFF${named('b')}`, 'utf16le').swap16(),
      'all/notes.txt': '[',
      'all/more/c.json': JSON.stringify(parse(named('c'))),
    });
    expect(await baton(['validate', '-f', 'all', '-f', '-'], { cwd, input: utf16 })).toEqual({
      code: 0,
      stdout: 'Cluster a is valid\nCluster b is valid\nCluster orders is valid\n',
      stderr: '',
    });
    expect((await baton(['validate', '-Rf', 'all'], { cwd })).stdout).toContain('Cluster c is valid');
  });

  test('goes on past a file that it cannot read, and passes no escape on', async () => {
    const cwd = folderWith({ 'big.yaml': '#'.repeat(MAX_BYTES + 1), 'a.yaml': `${CLEAN}  "\\e[2J": 1\n` });
    const { code, stdout, stderr } = await baton(['validate', '-f', 'gone', '-f', 'big.yaml', '-f', 'a.yaml'], { cwd });
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr.split('\n')).toEqual([
      'gone: error: cannot be read: no such file or directory.',
      'big.yaml: error: larger than 3 MiB, which is the limit. Split it.',
      expect.stringContaining('a.yaml:13: error: spec.\\u001b[2J: unknown field'),
      '',
    ]);
  });

  test('gives its findings as JSON', async () => {
    const { code, stdout } = await baton(['validate', '-f', '-', '-o', 'json'], { input: `${CLEAN}  paused: 1\n` });
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      valid: false,
      findings: [{ severity: 'error', file: '<stdin>', line: 13, field: 'spec.paused' }],
    });
  });
});
