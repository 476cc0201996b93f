import { expect } from 'vitest';
import { disruptionBudgets, pods, secrets } from '../../../src/kube/kinds.ts';
import type { KubeObject } from '../../../src/kube/objects.ts';
import { controllerReference } from '../../../src/kube/objects.ts';
import { until } from '../time.ts';
import type { Cases } from './case.ts';
import { answerTo } from './case.ts';

const ownedBy = (...owners: KubeObject[]) => ({
  ownerReferences: owners.map((owner) => ({ ...controllerReference(owner), controller: owner === owners[0] })),
});

export const deletion: Cases = {
  async 'a running pod lingers for a grace period that can only be shortened'({ client, create, untilReady }) {
    const { metadata } = await create.pod('graceful');
    await untilReady(metadata);
    const remove = async (gracePeriodSeconds?: number) =>
      (await client.remove(pods, metadata, { gracePeriodSeconds }))?.metadata;

    const terminating = await remove();
    expect(terminating.deletionGracePeriodSeconds).toBe(25);
    const afterCreationMs = Date.parse(terminating.deletionTimestamp) - Date.parse(metadata.creationTimestamp);
    expect(afterCreationMs).toBeGreaterThanOrEqual(25_000);
    expect(await answerTo(create.pod('graceful'))).toBe('409 AlreadyExists');
    expect((await remove(90)).deletionGracePeriodSeconds).toBe(25);
    expect((await remove(20)).deletionGracePeriodSeconds).toBe(20);
    expect(await remove(0)).toBeUndefined();
    expect(await client.get(pods, metadata)).toBeUndefined();
  },

  async 'a pod without a node goes at once'({ client, create }) {
    const { metadata, status } = await create.pod('unplaced', {}, { nodeSelector: { nowhere: 'true' } });
    expect(status.phase).toBe('Pending');
    expect(await client.remove(pods, metadata)).toBeUndefined();
    expect(await client.get(pods, metadata)).toBeUndefined();
  },

  async 'a finalizer keeps a deleted object until it is removed'({ client, create }) {
    const { metadata } = await create.secret('finalized', { finalizers: ['example.com/held'] });
    expect((await client.remove(secrets, metadata)).metadata.deletionTimestamp).toBeDefined();
    expect(await client.get(secrets, metadata)).toBeDefined();
    await client.patch(secrets, metadata, { metadata: { finalizers: null } });
    expect(await client.get(secrets, metadata)).toBeUndefined();
  },

  async 'a budget admits evictions down to its minimum, and does not bind a deletion'(subject) {
    const { client, create, untilReady, untilCounted } = subject;
    const labels = { guarded: 'true' };
    const [first, second] = [await create.pod('first', { labels }), await create.pod('second', { labels })];
    const pending = await create.pod('pending', { labels }, { nodeSelector: { nowhere: 'true' } });
    for (const pod of [first, second]) await untilReady(pod.metadata);
    const budget = await create.budget('guard', { selector: { matchLabels: labels }, minAvailable: 2 });
    const evict = ({ metadata }: KubeObject) => answerTo(client.evict(metadata, { uid: metadata.uid }));
    const graceOf = async (pod: KubeObject) =>
      (await client.get(pods, pod.metadata)).metadata.deletionGracePeriodSeconds;

    await untilCounted(budget.metadata, 2);
    expect(await evict(first)).toBe('429 TooManyRequests');
    expect(await evict(pending)).toBe('accepted');

    await client.patch(disruptionBudgets, budget.metadata, { spec: { minAvailable: 1 } });
    await untilCounted(budget.metadata, 2);
    expect(await evict(first)).toBe('accepted');
    expect(await evict(second)).toBe('429 TooManyRequests');
    expect(await evict(first)).toBe('accepted');
    expect([await graceOf(first), await graceOf(second)]).toEqual([25, undefined]);

    await client.remove(pods, second.metadata);
    expect(await graceOf(second)).toBe(25);
  },

  async 'an eviction fails with the uid of another pod'({ client, create, untilReady }) {
    const { metadata } = await create.pod('spared');
    await untilReady(metadata);
    expect(await answerTo(client.evict(metadata, { uid: crypto.randomUUID() }))).toBe('409 Conflict');
    expect((await client.get(pods, metadata)).metadata.deletionTimestamp).toBeUndefined();
  },

  async 'dependents are collected once their last owner is gone'({ client, clock, create }) {
    const [owner, coOwner] = [await create.secret('owner'), await create.secret('co-owner')];
    const shared = await create.secret('shared', ownedBy(owner, coOwner));
    const child = await create.secret('child', ownedBy(owner));
    const grandchild = await create.secret('grandchild', ownedBy(child));
    const untilGone = ({ metadata }: KubeObject) =>
      until(clock, `${metadata.name} to go`, async () => !(await client.get(secrets, metadata)));

    await client.remove(secrets, owner.metadata);
    await untilGone(grandchild);
    expect(await client.get(secrets, child.metadata)).toBeUndefined();
    expect(await client.get(secrets, shared.metadata)).toBeDefined();
    await client.remove(secrets, coOwner.metadata);
    await untilGone(shared);
  },

  async 'a namesake of its owner does not save a dependent'({ client, clock, create }) {
    const owner = await create.secret('reborn');
    await client.remove(secrets, owner.metadata);
    await create.secret('reborn');
    const { metadata } = await create.secret('orphan', ownedBy(owner));
    await until(clock, 'the orphan to go', async () => !(await client.get(secrets, metadata)));
    expect(await client.get(secrets, owner.metadata)).toBeDefined();
  },
};
