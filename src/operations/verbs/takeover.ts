/** A switchover of a set that follows a server outside Baton. */
import { THE_SOURCE } from '../../api/record.ts';
import type { Snapshot } from '../../members/snapshot.ts';
import { Failure } from '../failure.ts';
import { done, running, settledLeader } from '../progress.ts';
import type { Intent, Standing } from '../verb.ts';

export function beginTakeover({ set }: Snapshot, candidate: string | undefined): Intent {
  if (candidate !== undefined)
    throw new Failure(
      'UnfitCandidate',
      'switchover.candidate: the member with the most data takes over. Remove it, and switch over again afterwards.',
    );
  return { sets: [set.metadata.name], members: [THE_SOURCE], request: { switchover: { epoch: 0, from: THE_SOURCE } } };
}

export function followTakeover(snapshot: Snapshot | undefined): Standing {
  const source = { name: THE_SOURCE };
  const leader = snapshot && settledLeader(snapshot);
  if (leader === undefined) return { members: [running(source, 'handing over')] };
  if (snapshot?.record?.change.lossy)
    throw new Failure('OtherLeader', `${leader} leads, but by a failover. Writes that had not reached it are lost.`);
  return {
    members: [done(source, `handed over to ${leader}`)],
    result: `${leader} leads in place of the source. Point the clients at it.`,
  };
}
