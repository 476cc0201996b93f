import { stringify } from 'yaml';
import { crdOf } from '../../src/api/crd.ts';
import { resources } from '../../src/api/resources.ts';
import { builtInEngines } from '../../src/engines/definitions.ts';
import { referenceOf } from './reference.ts';

/** YAML 1.1, as kubectl and Helm read it: there a bare `on` is a boolean. */
function manifest(object: object): string {
  const yaml = stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 120 });
  return `# Written by \`npm run generate\`. Edit the TypeScript under src/.\n${yaml}`;
}

/** The files that are derived from the source, by their path in the repository. */
export function generatedFiles(): Record<string, string> {
  const crds = resources.map((resource) => [
    `charts/baton/crds/${resource.kind.plural}.yaml`,
    manifest(crdOf(resource)),
  ]);
  const engines = builtInEngines.map((engine) => [
    `charts/baton/templates/engine-${engine.metadata.name}.yaml`,
    manifest(engine),
  ]);
  return Object.fromEntries([...crds, ...engines, ['docs/api.md', referenceOf(resources)]]) as Record<string, string>;
}
