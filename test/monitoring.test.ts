import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { alerts, definedMetrics, metricsIn, panels } from './monitoring.ts';

test('the dashboard and the alerts ask only for metrics that Baton has', () => {
  const asked = metricsIn(JSON.stringify([alerts, panels]).replaceAll('_bucket', ''));
  expect(asked.filter((name) => !definedMetrics.includes(name))).toEqual(['process_resident_memory_bytes']);
});

test('the manual lists every metric, and no other', () => {
  const listed = readFileSync('docs/monitoring.md', 'utf8').match(/^\| `baton_[^|]*/gm);
  expect(metricsIn(listed.join())).toEqual(definedMetrics);
});

test('each alert links to its own entry in the troubleshooting page', () => {
  const entries = [...readFileSync('docs/troubleshooting.md', 'utf8').matchAll(/^### (Baton\w+)\n\n\w/gm)];
  expect(alerts.map(({ annotations }) => String(annotations.runbook_url)).toSorted()).toEqual(
    entries.map(([, name]) => `docs/troubleshooting.md#${name.toLowerCase()}`).toSorted(),
  );
});
