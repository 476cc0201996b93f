import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { clusterResource } from '../src/api/cluster.ts';
import { engineResource } from '../src/api/engine.ts';
import { memberSetResource } from '../src/api/member-set.ts';
import { judge } from '../src/clusters/validation.ts';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
const read = (path) => readFileSync(path, 'utf8');
const objectsIn = (yaml) => parseAllDocuments(yaml, { version: '1.1' }).map((document) => document.toJS());

const pages = ['README.md', ...filesIn('docs')].filter((path) => path.endsWith('.md'));
const manifests = [
  ...filesIn('examples').map((path) => [path, read(path)]),
  ...pages.flatMap((page) => [...read(page).matchAll(/```yaml\n([^]*?)```/g)].map(([, yaml]) => [page, yaml])),
].flatMap(([source, yaml]) => objectsIn(yaml).map((object) => [object.kind, source, object]));

const engines = [...filesIn('charts/baton/templates'), ...filesIn('examples')]
  .filter((path) => path.includes('engine'))
  .flatMap((path) => objectsIn(read(path)));
const resources = { Cluster: clusterResource, Engine: engineResource, MemberSet: memberSetResource };

test.each(manifests.filter(([kind]) => kind !== 'Secret'))(
  'the %s in %s has only known fields, and the operator accepts it',
  (kind, _, object) => {
    expect(resources[kind].spec.parse(object.spec)).toEqual(object.spec);
    if (kind === 'Cluster') expect(judge(object, engines)).not.toHaveProperty('faults');
  },
);

test.each(engines.map(({ metadata }) => metadata.name))('%s has a page and an example', (name) => {
  expect([`docs/engines/${name}.md`, `examples/${name}.yaml`].filter((path) => !existsSync(path))).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
