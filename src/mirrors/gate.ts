/** Whether Ceph is fit for Baton to change anything: its user, its peers or its daemons. */
import { listOf } from '../base/wording.ts';
import type { Wait } from '../control/conditions.ts';
import type { CephFacts } from '../protocol/mirror.ts';
import type { Source } from './source.ts';

/** These are errors to Ceph, and keep no image from being read or written. */
const TOLERATED = [
  'MDS_ALL_DOWN',
  'MGR_MODULE_ERROR',
  'AUTH_INSECURE_SERVICE_KEY_TYPE',
  'AUTH_INSECURE_ROTATING_SERVICE_KEY_TYPE',
  'AUTH_INSECURE_SERVICE_TICKETS',
];

export interface Gate {
  /** Why it is closed. */
  wait?: Wait;
  warning?: string;
}

export const notReady = (message: string): Wait => ({ reason: 'CephNotReady', message });
export const upgrading = (message: string): Wait => ({ reason: 'CephUpgrading', message });

const byVersion = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export const clusterVersionOf = ({ versions }: CephFacts): string | undefined => versions.mon?.toSorted(byVersion)[0];

export function judgeErrors(errors: string[]): Wait | undefined {
  const grave = errors.filter((name) => !TOLERATED.includes(name));
  return grave.length > 0 ? notReady(`Ceph reports HEALTH_ERR: ${listOf(grave)}.`) : undefined;
}

export function judgeMixture(versions: CephFacts['versions']): Wait | undefined {
  const all = [...new Set(Object.values(versions).flat())].toSorted(byVersion);
  return all.length > 1 ? upgrading(`Ceph's servers run ${listOf(all)}.`) : undefined;
}

function judgeVersions({ image, runsSameImage }: Source, daemon: string, cluster = 'unknown'): Gate {
  if (daemon === cluster) return {};
  const fact = `${image} has Ceph ${daemon}, and the cluster runs ${cluster}`;
  if (runsSameImage) return { wait: upgrading(`${fact}.`) };
  const fix = `Set spec.image to one of ${cluster}.`;
  const refused = (why: string): Gate => ({ wait: { reason: 'VersionRefused', message: `${fact}. ${why} ${fix}` } });
  if (byVersion(daemon, cluster) > 0) return refused('No daemon may be newer than its cluster.');
  if (parseInt(daemon, 10) !== parseInt(cluster, 10)) return refused('No daemon may be a major version behind.');
  return { warning: `${fact}. ${fix}` };
}

export function gateOf(source: Source, facts: CephFacts): Gate {
  if (facts.fsid !== source.access?.fsid) {
    const message = `spec.ceph: the monitors are those of ${facts.fsid}, not of ${source.access?.fsid}. Correct the addresses or the fsid.`;
    return { wait: { reason: 'InvalidSpec', message } };
  }
  const wait = judgeMixture(facts.versions) ?? judgeErrors(facts.errors);
  return wait ? { wait } : judgeVersions(source, facts.daemonVersion, clusterVersionOf(facts));
}
