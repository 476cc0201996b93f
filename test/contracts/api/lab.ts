import { systemClock as clock } from '../../../src/base/clock.ts';
import { disruptionBudgets, pods } from '../../../src/kube/kinds.ts';
import { api } from '../../../tools/testbed/api.ts';
import { until } from '../time.ts';
import type { ApiSubject } from './subject.ts';

export function labApi(namespace: string): ApiSubject {
  const client = api();
  return {
    client,
    clock,
    namespace,
    async untilReady(ref) {
      await until(clock, `${ref.name} to be ready`, async () => {
        const conditions = (await client.get(pods, ref))?.status?.conditions;
        return conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
      });
    },
    async untilCounted(ref, healthy) {
      await until(clock, `${ref.name} to count ${healthy} healthy pods`, async () => {
        const { metadata, status } = await client.get(disruptionBudgets, ref);
        return status?.observedGeneration === metadata.generation && status.currentHealthy === healthy;
      });
    },
  };
}
