import { stringify } from 'yaml';
import { z } from 'zod';
import project from '../../package.json' with { type: 'json' };
import { crdOf } from '../../src/api/crd.ts';
import { resources } from '../../src/api/resources.ts';
import { builtInEngines } from '../../src/engines/definitions.ts';
import { crds } from '../../src/install/crds.ts';
import { DEFAULT_NAMESPACE, installedObjects, restrictedNamespace } from '../../src/install/manifest.ts';
import { alertRules } from '../../src/install/monitoring/alerts.ts';
import { grafanaDashboard } from '../../src/install/monitoring/grafana.ts';
import { podMonitorSpecs, prometheusConfig } from '../../src/install/monitoring/scraping.ts';
import { policies } from '../../src/install/policies.ts';
import { operatorRules, userRoles } from '../../src/install/rights.ts';
import { chartValues } from '../../src/install/values.ts';
import { referenceOf } from './reference.ts';

/** YAML 1.1, as kubectl and Helm read it: there a bare `on` is a boolean. */
function manifest(...objects: object[]): string {
  const documents = objects.map((object) =>
    stringify(object, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 120 }),
  );
  return `# Written by \`npm run generate\`. Edit the TypeScript under src/.\n${documents.join('---\n')}`;
}

const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** The files that are derived from the source, by their path in the repository. */
export function generatedFiles(): Record<string, string> {
  const plain = installedObjects({ namespace: DEFAULT_NAMESPACE, image: `baton.invalid/baton:${project.version}` });
  return Object.fromEntries([
    ...resources.map((resource) => [`charts/baton/crds/${resource.kind.plural}.yaml`, manifest(crdOf(resource))]),
    ...builtInEngines.map((engine) => [`charts/baton/files/engines/${engine.metadata.name}.yaml`, manifest(engine)]),
    ['charts/baton/files/operator-rules.yaml', manifest(operatorRules)],
    ['charts/baton/files/shared.yaml', manifest(...policies, ...userRoles)],
    ['charts/baton/files/monitoring/alerts.yaml', manifest(alertRules)],
    ['charts/baton/files/monitoring/grafana.json', json(grafanaDashboard)],
    ['charts/baton/files/monitoring/pod-monitors.yaml', manifest(podMonitorSpecs)],
    ['charts/baton/files/monitoring/prometheus.yaml', manifest(prometheusConfig)],
    ['charts/baton/values.schema.json', json(z.toJSONSchema(chartValues, { target: 'draft-7' }))],
    ['deploy/baton.yaml', manifest(restrictedNamespace(DEFAULT_NAMESPACE), ...crds(), ...plain)],
    ['docs/api.md', referenceOf(resources)],
  ]) as Record<string, string>;
}
