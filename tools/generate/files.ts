import { stringify } from 'yaml';
import { clusterResource } from '../../src/api/cluster.ts';
import { crdOf } from '../../src/api/crd.ts';
import { engineResource } from '../../src/api/engine.ts';
import { memberSetResource } from '../../src/api/member-set.ts';
import { operationResource } from '../../src/api/operation.ts';
import { etcdEngine } from '../../src/engines/etcd/definition.ts';
import { postgresEngine } from '../../src/engines/postgres/definition.ts';
import { valkeyEngine } from '../../src/engines/valkey/definition.ts';

/** YAML 1.1, as kubectl and Helm read it: there a bare `on` is a boolean. */
function manifest(object: object): string {
  const yaml = stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 120 });
  return `# Written by \`npm run generate\`. Edit the TypeScript under src/.\n${yaml}`;
}

/** The files that are derived from the source, by their path in the repository. */
export function generatedFiles(): Record<string, string> {
  const crds = [clusterResource, engineResource, memberSetResource, operationResource].map((resource) => [
    `charts/baton/crds/${resource.kind.plural}.yaml`,
    manifest(crdOf(resource)),
  ]);
  const engines = [etcdEngine, postgresEngine, valkeyEngine].map((engine) => [
    `charts/baton/templates/engine-${engine.metadata.name}.yaml`,
    manifest(engine),
  ]);
  return Object.fromEntries([...crds, ...engines]) as Record<string, string>;
}
