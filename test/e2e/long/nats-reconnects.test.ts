import { expect, onTestFinished, test } from 'vitest';
import { expectNothingLost, gather, natsCluster, rollBothTiers } from '../nats.ts';

test('NATS cores and leaves roll under clients, who each reconnect once and lose no message', async () => {
  const { cores, leaves } = natsCluster('broker');
  onTestFinished(() => cores.removeWithData());
  await cores.create({ replicas: 3 }, { leaf: { replicas: 2, update: { maxSurge: '100%' } } });
  await cores.untilConverged();
  const [crowd, writer] = await Promise.all([gather(cores, 4), cores.startWriter(1)]);

  expect(await rollBothTiers({ cores, leaves })).toBeGreaterThanOrEqual(2);
  const story = (await cores.events()).map(({ firstTimestamp, message }) => `${firstTimestamp} ${message}`);
  const reconnects = await crowd.untilConnected();
  expect(reconnects, [...story, ...(await crowd.detours())].join('\n')).toEqual([1, 1, 1, 1]);
  await expectNothingLost(cores, writer);
});
