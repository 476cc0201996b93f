import { readdirSync, readFileSync } from 'node:fs';
import { alertRules } from '../src/install/monitoring/alerts.ts';
import { grafanaDashboard } from '../src/install/monitoring/grafana.ts';

export const alerts = alertRules.groups.flatMap(({ rules }) => rules);

export const panels = grafanaDashboard.panels.flatMap(({ title, targets = [] }) =>
  targets.map(({ expr }) => ({ title, expr })),
);

export const metricsIn = (text) => [...new Set<string>(text.match(/\b(?:baton|process)_[a-z_]+/g))].toSorted();

export const definedMetrics = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => /metrics.*(?<!test)\.ts$/.test(file))
  .flatMap((file) => [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:metric\(\s*|name: )'(baton_\w+)'/g)])
  .map(([, name]) => name)
  .toSorted();

/** As Grafana fills its variables in, with every namespace and name chosen. */
export const asAsked = (expr) => expr.replaceAll(/\$(namespace|name)\b/g, '.+').replaceAll('$__rate_interval', '1m');
