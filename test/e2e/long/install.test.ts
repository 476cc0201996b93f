import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { installedObjects } from '../../../src/install/manifest.ts';
import { registryAddress } from '../../../tools/lab/cluster/addresses.ts';
import { operatorImage } from '../../../tools/lab/images/build.ts';
import { down, inLab } from '../../../tools/lab/lab.ts';
import { condaEnvironment } from '../../../tools/lab/programs/conda.ts';
import { debianRoot } from '../../../tools/lab/programs/debian.ts';
import { kubectl, outputOf } from '../../../tools/testbed/api.ts';
import { helm } from '../security.ts';

const folder = mkdtempSync(join(tmpdir(), 'baton-install-'));
const quiet = () => {};
const run = (...argv) => outputOf(inLab(argv), argv.join(' '), '', 300_000);
const here = (cwd, file, ...args) => execFileSync(file, args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
afterAll(() => rmSync(folder, { recursive: true }));

describe('the chart', () => {
  const render = async (values) => {
    const text = await helm(
      'template',
      'baton',
      'charts/baton',
      '-n',
      'ops',
      '--no-hooks',
      '--set-json',
      JSON.stringify({ image: { repository: 'team/baton', tag: '1' }, ...values }),
    );
    return parseAllDocuments(text).flatMap((one) => one.toJSON() ?? []);
  };
  const byName = (objects) =>
    Object.fromEntries(objects.map((one) => [`${one.kind} ${one.metadata.namespace} ${one.metadata.name}`, one]));

  test.each([{}, { registry: 'm.example/all', pullSecrets: ['a', 'b'], watchNamespaces: ['shop', 'ops'] }])(
    'gives what `baton install` does, for %j',
    async (values) => {
      const settings = { ...values, namespace: 'ops', image: 'team/baton:1', watched: values.watchNamespaces };
      expect(byName(await render(values))).toEqual(byName(JSON.parse(JSON.stringify(installedObjects(settings)))));
    },
  );

  test('takes further versions and Engines, as the docs give them', async () => {
    const values = parse(/```\n(engines:[^]*?)```/.exec(readFileSync('docs/install.md', 'utf8'))[1]);
    const { versions } = values.engines.postgis;
    const objects = byName(await render(values));
    const [postgres, postgis] = ['postgres', 'postgis'].map((name) => objects[`Engine undefined ${name}`]);
    expect(postgres.spec.versions.map(({ version }) => version)).toEqual(['15.20', '15.21', '18.6']);
    expect(postgis.spec).toMatchObject({ versions, defaultVersion: '15.21' });
    expect([postgres, postgis].map(({ spec }) => spec.components.postgres.extensions.includes('postgis'))).toEqual([
      false,
      true,
    ]);
    await kubectl(['apply', '--dry-run=server', '-f', '-'], JSON.stringify(postgis));
  });

  test.each([
    [{ replica: 1 }, 'replica'],
    [{ certificates: { lifetime: '5s' } }, 'lifetime'],
    [{ image: { repository: 'team/baton', tag: 20270101 } }, 'tag'],
    [{ image: { repository: 'team/baton:1', tag: '1' } }, 'repository'],
    [{ resources: { limit: { memory: '1Gi' } } }, 'limit'],
    [{ engines: { postgres: { defaultVersion: '16' } } }, 'there is no version 16'],
    [{ engines: { postgis: {} } }, 'postgis is no built-in Engine'],
  ])('refuses %j', (values, advice) => expect(render(values)).rejects.toThrow(advice));

  test("has a health check that Lua 5.1 runs, as Argo CD's does", async () => {
    const { data } = parse(readFileSync('charts/baton/argocd-health.yaml', 'utf8'));
    const lua = join(await condaEnvironment(['lua=5.1.5'], quiet), 'bin/lua');
    const health = (status, spec = '') => {
      const script = `obj = {metadata = {generation = 2}, spec = {${spec}}, status = {observedGeneration = 2, ${status}}}
        print((function () ${data['resource.customizations.health.baton.dev_Cluster']} end)().status)`;
      return here('.', lua, '-e', script);
    };
    const are = (...types) => `conditions = {${types.map((type) => `{type = "${type}", status = "True"}`).join()}}`;
    expect(
      [
        are('Ready'),
        are('Ready', 'Reconciling'),
        are('Ready', 'Stalled'),
        are('Degraded'),
        'completionTime = "t"',
        `${are('Ready')}, observedGeneration = 1`,
      ].map((status) => health(status)),
    ).toEqual(['Healthy', 'Progressing', 'Degraded', 'Degraded', 'Healthy', 'Progressing']);
    expect(health('', 'stopped = true')).toBe('Suspended');
  });
});

test('actionlint accepts the workflow', async () => {
  expect(
    here('.', join(await condaEnvironment(['actionlint=1.7.12'], quiet), 'bin/actionlint'), '.github/workflows/ci.yml'),
  ).toBe('');
});

describe('in a lab without Baton', () => {
  const removeBaton = async () => {
    await kubectl(['delete', 'namespace/baton-system', '--ignore-not-found']);
    await kubectl(['delete', '--ignore-not-found', '-f', 'charts/baton/crds', '-f', 'charts/baton/files/shared.yaml']);
  };
  // Helm does not take over what another way has installed.
  afterAll(down);

  test.each(['tarball', 'git'])(
    'the package from a %s installs it, and creates and restarts a PostgreSQL',
    { timeout: 400_000 },
    async (way) => {
      const project = join(folder, way);
      mkdirSync(project);
      writeFileSync(join(project, 'package.json'), '{"type": "module"}');
      const source =
        way === 'git'
          ? `git+file://${process.cwd()}`
          : join(folder, here('.', 'npm', 'pack', '--silent', '--pack-destination', folder));
      here(project, 'npm', 'install', source);
      const script = "import { clusterResource } from 'baton'; console.log(clusterResource.spec.safeParse({}).success)";
      expect(here(project, 'node', '--input-type=module', '-e', script)).toBe('false');
      writeFileSync(
        join(project, 'use.ts'),
        "import type { Cluster } from 'baton';\n// @ts-expect-error\nexport const spec: Cluster['spec'] = { engine: 1 };",
      );
      here(
        project,
        join(process.cwd(), 'node_modules/.bin/tsc'),
        '--noEmit',
        '--skipLibCheck',
        '--module',
        'nodenext',
        'use.ts',
      );

      const baton = (...args) => run(join(project, 'node_modules/.bin/baton'), ...args);
      await removeBaton();
      await baton('install', '--image', (await operatorImage(quiet)).name);
      await baton('create', way, '--engine', 'postgres', '--storage', '1Gi');
      expect(await baton('restart', way)).toContain('Succeeded');
      await kubectl(['delete', 'bcl', way]);
    },
  );

  test(
    'the plain manifest installs it, and `baton check` passes in a scratch namespace',
    { timeout: 400_000 },
    async () => {
      await removeBaton();
      const manifest = readFileSync('deploy/baton.yaml', 'utf8').replaceAll(
        /baton\.invalid\/baton:\S+/g,
        (await operatorImage(quiet)).name,
      );
      // The usual cache would still know the kinds that were just removed.
      const flags = ['--server-side', '--force-conflicts', '--cache-dir', join(folder, 'discovery')];
      const apply = () => kubectl(['apply', ...flags, '-f', '-'], manifest);
      await expect(apply()).rejects.toThrow('no matches for kind "Engine"');
      await apply();
      expect(await run('baton', 'check', '--engine', 'postgres')).toContain('postgres conforms');
    },
  );

  test('the demo pushes the image to a registry, installs it and runs', { timeout: 400_000 }, async () => {
    const config = join(folder, 'registry.yaml');
    const storage = { filesystem: { rootdirectory: join(folder, 'registry') } };
    writeFileSync(config, JSON.stringify({ version: '0.1', storage, http: { addr: registryAddress } }));
    const { file, args, env } = inLab([
      join(await debianRoot({ 'docker-registry': null }), 'usr/bin/docker-registry'),
      'serve',
      config,
    ]);
    const registry = spawn(file, args, { env, stdio: 'ignore' });
    onTestFinished(() => registry.kill());
    await removeBaton();
    const context = await kubectl(['config', 'current-context']);
    expect(
      await run('npm', 'run', '-s', 'demo', '--', '--context', context, '--registry', `http://${registryAddress}/team`),
    ).toMatch(/Rows lost +0/);
    expect(await kubectl(['get', 'deployment', '-n', 'baton-system', '-o', 'wide'])).toContain(
      `${registryAddress}/team/baton:`,
    );
  });
});
