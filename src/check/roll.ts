import type { Pod } from '../kube/objects.ts';
import { isPodReady } from '../members/facts.ts';

export interface Sample {
  /** As status names it. */
  leader: string | undefined;
  pods: Pod[];
}

const uidOf = ({ metadata }: Pod): string | undefined => metadata.uid;
const staying = ({ pods }: Sample): Pod[] => pods.filter(({ metadata }) => !metadata.deletionTimestamp);

/** Judges a serial rollout from samples, the first taken before it and the last after it. */
export function faultsOfRoll(samples: Sample[]): string[] {
  const originals = samples[0]?.pods ?? [];
  const faults = new Set<string>();
  // Readiness can lapse in an election, so a member is back from when its pod was first seen ready.
  const proven = new Set(originals.map(uidOf));
  for (const [index, sample] of samples.entries()) {
    for (const pod of sample.pods.filter(isPodReady)) proven.add(uidOf(pod));
    const present = staying(sample).map(uidOf);
    const waiting = originals.filter((pod) => present.includes(uidOf(pod)));
    if (present.filter((uid) => proven.has(uid)).length < originals.length - 1)
      faults.add('Two members were down at once');
    const earlier = samples[index - 1];
    const leader = earlier && staying(earlier).find(({ metadata }) => metadata.name === earlier.leader);
    if (leader && !present.includes(uidOf(leader)) && waiting.length > 0) {
      faults.add(`The leader, ${leader.metadata.name}, did not go last`);
    }
  }
  const everSeen = new Set(samples.flatMap(({ pods }) => pods.map(uidOf)));
  if (everSeen.size > 2 * originals.length) faults.add('A member was replaced more than once');
  return [...faults];
}
