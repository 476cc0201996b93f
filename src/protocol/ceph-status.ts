/** Reads what Ceph says of itself, whether it comes first hand or from Rook's status. */

const SERVERS = ['mon', 'mgr', 'osd'];

/** "ceph version 16.2.15-3 (618f44) pacific (stable)" gives "16.2.15". A build and a commit tell no releases apart. */
export const versionIn = (text: string): string => /\d+\.\d+\.\d+/.exec(text)?.[0] ?? 'unknown';

/** From the answer of `ceph versions`. rbd-mirror's own are left out, since Baton is the one to upgrade those. */
export function versionsIn(counts: Record<string, Record<string, number> | undefined>): Record<string, string[]> {
  const of = (kind: string): string[] => [...new Set(Object.keys(counts[kind] ?? {}).map(versionIn))].toSorted();
  return Object.fromEntries(SERVERS.map((kind) => [kind, of(kind)]));
}

export function errorsIn(checks: Record<string, { severity?: string; muted?: boolean }>): string[] {
  return Object.keys(checks)
    .filter((name) => checks[name]?.severity === 'HEALTH_ERR' && !checks[name].muted)
    .toSorted();
}
