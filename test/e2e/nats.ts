import { expect, onTestFinished } from 'vitest';
import { isPodReady } from '../../src/members/facts.ts';
import { Crowd } from '../../tools/testbed/crowd.ts';
import { Database } from '../../tools/testbed/database.ts';
import { waitFor } from '../../src/check/waiting.ts';

export function natsCluster(name) {
  const cores = new Database(name, 'nats', { component: 'core' });
  return { cores, leaves: cores.tier('leaf') };
}

export async function gather(database, size) {
  const crowd = new Crowd(2, { credentials: await database.credentials(), size });
  onTestFinished(() => crowd.stop());
  await crowd.untilConnected();
  return crowd;
}

/** Restarts both tiers, and gives the fewest leaves that were ever seen to serve. */
export async function rollBothTiers({ cores, leaves }) {
  const uidsOf = (pods) => pods.map(({ metadata }) => metadata.uid);
  const old = uidsOf([...(await cores.pods()), ...(await leaves.pods())]);
  let fewest = Infinity;
  const isRolled = async () => {
    const [corePods, leafPods] = await Promise.all([cores.pods(), leaves.pods()]);
    fewest = Math.min(fewest, leafPods.filter((pod) => isPodReady(pod) && !pod.metadata.deletionTimestamp).length);
    return uidsOf([...corePods, ...leafPods]).every((uid) => !old.includes(uid));
  };
  await cores.change({ restartedAt: new Date().toISOString() });
  await waitFor('every pod to be replaced', isRolled, {
    timeoutMs: 200_000,
    explain: async () => (await cores.cluster()).status.message,
  });
  await cores.untilConverged();
  return fewest;
}

export async function expectNothingLost(database, writer) {
  await writer.untilWriting();
  expect(await database.audit()).toMatchObject({ lost: [], phantom: [] });
}
