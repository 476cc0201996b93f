import type { Effect } from '../../control/effects.ts';
import { create } from '../../control/effects.ts';
import { pods } from '../../kube/kinds.ts';
import type { Installation } from '../installation.ts';
import { renderPod } from '../pod.ts';
import { hasSecrets } from '../presence.ts';
import type { Snapshot } from '../snapshot.ts';
import { goalOf, sourcesFor } from './goal.ts';

/** A pod for each member that status lists, and will go on listing. */
export function planPoolPods(snapshot: Snapshot, listed: string[], installation: Installation): Effect[] {
  const { set, members } = snapshot;
  const unborn = members.filter(({ name, isWanted, pod }) => isWanted && !pod && listed.includes(name));
  if (unborn.length === 0 || !hasSecrets(snapshot)) return [];
  const sources = sourcesFor(snapshot, goalOf(snapshot), unborn);
  return unborn.flatMap(({ name }, index) => {
    const inputs = sources[index]?.inputs;
    return inputs ? [create(pods, renderPod({ set, member: name, claims: [], inputs, installation }))] : [];
  });
}
