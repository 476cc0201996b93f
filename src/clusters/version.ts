import type { Cluster, Pinned } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import { listOf } from '../base/wording.ts';

function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

const majorOf = (version: string): string | undefined => version.split('.')[0];

function objectionTo(version: string, highestRun: string | undefined): string | undefined {
  if (highestRun === undefined) return undefined;
  const fix = `Write "${highestRun}", or a later version of ${majorOf(highestRun)}.`;
  if (compareVersions(version, highestRun) < 0)
    return `${version} is a downgrade: members have run ${highestRun}. ${fix}`;
  if (majorOf(version) === majorOf(highestRun)) return undefined;
  return `${version} cannot be reached from ${highestRun} by a rolling upgrade. ${fix}`;
}

/** The pin moves only when `spec.version` does, so that editing an Engine restarts nothing. A string is a refusal. */
export function pin({ spec, status }: Cluster, engine: Engine): Pinned | string {
  const requested = spec.version ?? '';
  if (status?.pinned && [status.pinned.requested, ''].includes(requested)) return { ...status.pinned, requested };
  const wanted = spec.version ?? engine.spec.defaultVersion;
  const offered = engine.spec.versions.toSorted((a, b) => compareVersions(a.version, b.version));
  const match = offered.findLast(({ version }) => version === wanted || version.startsWith(`${wanted}.`));
  if (!match) {
    const choices = listOf(
      offered.map(({ version }) => `"${version}"`),
      'or',
    );
    return `spec.version: the Engine ${engine.metadata.name} has no version "${wanted}". Write ${choices}.`;
  }
  const objection = objectionTo(match.version, status?.highestVersionRun);
  if (objection !== undefined) return `spec.version: ${objection}`;
  if (status?.pinned?.image === match.image) return { ...status.pinned, requested };
  const components = Object.entries(engine.spec.components).map(
    ([name, { parameters: _, ...runtime }]) => [name, runtime] as const,
  );
  return { requested, ...match, components: Object.fromEntries(components) };
}
