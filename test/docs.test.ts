import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { clusterResource } from '../src/api/cluster.ts';
import { judge } from '../src/clusters/validation.ts';
import { postgresEngine } from '../src/engines/postgres/definition.ts';

const pages = [
  'README.md',
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', String(name))),
].filter((path) => path.endsWith('.md'));

const manifests = [
  ...readdirSync('examples').map((name) => [name, readFileSync(join('examples', name), 'utf8')]),
  ...pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/```yaml\n([^]*?)```/g)].map(([, yaml]) => [page, yaml]),
  ),
];

test.each(manifests)('the manifest in %s has only known fields, and the operator accepts it', (_, yaml) => {
  const cluster = parse(yaml, { version: '1.1' });
  expect(clusterResource.spec.parse(cluster.spec)).toEqual(cluster.spec);
  expect(judge(cluster, [postgresEngine])).not.toHaveProperty('faults');
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const targets = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
