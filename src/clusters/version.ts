import type { Cluster, Pinned } from '../api/cluster.ts';
import type { Engine } from '../api/engine.ts';
import { compareVersions, isWithin, majorOf } from '../api/version-numbers.ts';
import { listOf } from '../base/wording.ts';

function objectionTo(version: string, highestRun: string | undefined): string | undefined {
  if (highestRun === undefined) return undefined;
  const fix = `Write "${highestRun}", or a later version of ${majorOf(highestRun)}.`;
  if (compareVersions(version, highestRun) < 0)
    return `${version} is a downgrade: members have run ${highestRun}. ${fix}`;
  if (majorOf(version) === majorOf(highestRun)) return undefined;
  return `${version} cannot be reached from ${highestRun} by a rolling upgrade. ${fix}`;
}

const offeredBy = ({ spec }: Engine): Engine['spec']['versions'] =>
  spec.versions.toSorted((a, b) => compareVersions(a.version, b.version));

/** What the Engine now says of the newest version that matches. A string is a refusal. */
export function resolve({ status }: Cluster, engine: Engine, wanted: string): Omit<Pinned, 'requested'> | string {
  const offered = offeredBy(engine);
  const match = offered.findLast(({ version }) => isWithin(version, wanted));
  if (!match) {
    const choices = offered.map(({ version }) => `"${version}"`);
    return `the Engine ${engine.metadata.name} has no version "${wanted}". Write ${listOf(choices, 'or')}.`;
  }
  const components = Object.entries(engine.spec.components).map(
    ([name, { parameters: _p, client: _c, extensions: _e, grantableRoles: _g, ...runtime }]) =>
      [name, runtime] as const,
  );
  return (
    objectionTo(match.version, status?.highestVersionRun) ?? { ...match, components: Object.fromEntries(components) }
  );
}

/** The pin moves only when `spec.version` does, so that editing an Engine restarts nothing. A string is a refusal. */
export function pin(cluster: Cluster, engine: Engine): Pinned | string {
  const { spec, status } = cluster;
  const requested = spec.version ?? '';
  if (status?.pinned && [status.pinned.requested, ''].includes(requested)) return { ...status.pinned, requested };
  const resolved = resolve(cluster, engine, spec.version ?? engine.spec.defaultVersion);
  if (typeof resolved === 'string') return `spec.version: ${resolved}`;
  return { ...(status?.pinned?.image === resolved.image ? status.pinned : resolved), requested };
}

/** An upgrade moves the pin too, and moves it back when it is cancelled. */
export function repinned(cluster: Cluster, pinned: Pinned | undefined): Cluster {
  const { spec, status } = cluster;
  const fits = pinned?.requested === (spec.version ?? '') && !objectionTo(pinned.version, status?.highestVersionRun);
  return fits ? { ...cluster, status: { ...status, pinned } } : cluster;
}

export function newerMatch(engine: Engine, { requested, version }: Pinned): string | undefined {
  const newest = offeredBy(engine).findLast((offer) => isWithin(offer.version, requested || majorOf(version)));
  return newest && compareVersions(newest.version, version) > 0 ? newest.version : undefined;
}
