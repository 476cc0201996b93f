import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { validateSources } from '../src/cli/manifests/validation.ts';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
const read = (path) => readFileSync(path, 'utf8');
const sourceOf = (file) => ({ file, text: read(file) });

const pages = ['README.md', 'CONTRIBUTING.md', ...filesIn('docs')].filter((path) => path.endsWith('.md'));
const blocksOf = (file) => [...read(file).matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) => ({ file, text }));
const engineFiles = [...filesIn('charts/baton/files/engines'), ...filesIn('examples')]
  .filter((path) => path.includes('engine'))
  .map(sourceOf);
const engines = validateSources(engineFiles).manifests.map(({ object }) => object);

test.each([...filesIn('examples').map(sourceOf), ...pages.flatMap(blocksOf)])(
  'the manifest in $file is valid (%#)',
  (source) => {
    const { findings } = validateSources([source, ...engineFiles]);
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  },
);

test.each(engines.map(({ metadata }) => metadata.name))('%s has a page and an example', (name) => {
  expect([`docs/engines/${name}.md`, `examples/${name}.yaml`].filter((path) => !existsSync(path))).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const targets = [
    ...read(page)
      .replaceAll(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]+)/g),
  ].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the anchors in %s name headings', (page) => {
  const links = [...read(page).matchAll(/\]\(([\w./-]*)#([^)]+)\)/g)];
  const broken = links.filter(
    ([, file, anchor]) => !anchorsOf(file ? join(dirname(page), file) : page).includes(anchor),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
