/** What may be done to an image next, given both sites' copies. It is pure, and the jobs carry it out. */
import type { Role } from './copy.ts';

export type Verdict = { go: true } | { wait: string } | { refuse: string };

const GO: Verdict = { go: true };

/** Without force: never a second primary, and never one that lacks a write of the last. */
export function mayPromote(local: Role, remote: Role | undefined): Verdict {
  if (remote?.kind === 'primary') return { wait: 'waiting for the other site to demote it' };
  if (local.kind === 'demoted' && remote?.kind === 'demoted')
    return { refuse: 'each site demoted it before the other followed: force a promotion where it was written last' };
  if (local.kind === 'demoted')
    return remote
      ? GO
      : { refuse: 'the other site has no copy by this name, and may have renamed it: check, and use force' };
  if (remote?.kind !== 'demoted') return { wait: 'waiting for a demotion, although the other site is not primary' };
  const hasAll = local.kind === 'released' && local.mark === remote.mark;
  return hasAll ? GO : { wait: 'waiting for the demotion to arrive' };
}

/** A copy that has not begun to follow never does once this one is demoted, and would lack every write since. */
export function mayDemote(remote: Role | undefined): Verdict {
  const isLinked = remote?.kind === 'following' || remote?.kind === 'primary';
  return isLinked ? GO : { wait: 'waiting for the other site to follow it' };
}

export function mayResync(local: Role, remote: Role | undefined, force: boolean): Verdict {
  if (local.kind !== 'primary')
    return remote?.kind === 'primary' ? GO : { refuse: 'the other site is not primary, so there is nothing to copy' };
  if (remote?.kind !== 'primary') return { refuse: 'this is its only primary: resync it at the other site' };
  return force ? GO : { refuse: 'it is primary at both sites: demote it here first, or use force' };
}
