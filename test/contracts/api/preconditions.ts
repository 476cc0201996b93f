import { expect } from 'vitest';
import type { Client } from '../../../src/kube/client.ts';
import { leases, secrets, services } from '../../../src/kube/kinds.ts';
import type { ObjectMeta, Service } from '../../../src/kube/objects.ts';
import type { Cases } from './case.ts';
import { answerTo } from './case.ts';
import { withMetadata } from './objects.ts';

type Precondition = Pick<ObjectMeta, 'uid' | 'resourceVersion'>;

const CONFLICT = '409 Conflict';
const each = (answer: string) => ({
  replace: answer,
  replaceStatus: answer,
  patch: answer,
  patchStatus: answer,
  remove: answer,
});

/** Tries every kind of write, each with that precondition alone. None changes anything, except for the last. */
async function answersUnder(client: Client, service: Service, precondition: Precondition) {
  const guarded = withMetadata(service, { uid: undefined, resourceVersion: undefined, ...precondition });
  return {
    replace: await answerTo(client.replace(services, guarded)),
    replaceStatus: await answerTo(client.replaceStatus(services, guarded)),
    patch: await answerTo(client.patch(services, service.metadata, { metadata: precondition })),
    patchStatus: await answerTo(client.patchStatus(services, service.metadata, { metadata: precondition })),
    remove: await answerTo(client.remove(services, service.metadata, precondition)),
  };
}

export const preconditions: Cases = {
  async 'every write passes with the current version and uid'({ client, create }) {
    const service = await create.service('current');
    const { uid, resourceVersion } = service.metadata;
    expect(await answersUnder(client, service, { uid, resourceVersion })).toEqual(each('accepted'));
    expect(await client.get(services, service.metadata)).toBeUndefined();
  },

  async 'every write fails with an old version, even if it would change nothing'({ client, create }) {
    const { metadata } = await create.service('outdated');
    const current = await client.patch(services, metadata, { metadata: { labels: { a: '1' } } });
    expect(await answersUnder(client, current, { resourceVersion: metadata.resourceVersion })).toEqual(each(CONFLICT));
    expect(await client.get(services, metadata)).toEqual(current);
  },

  async 'every write fails with the uid of a deleted namesake'({ client, create }) {
    const { metadata } = await create.service('namesake');
    await client.remove(services, metadata);
    const current = await create.service('namesake');
    const { uid, resourceVersion } = metadata;
    // In a patch a uid is no precondition, only a field that cannot change.
    const patches = { patch: '422 Invalid', patchStatus: '422 Invalid' };
    expect(await answersUnder(client, current, { uid })).toEqual({ ...each(CONFLICT), ...patches });
    expect(await answersUnder(client, current, { uid, resourceVersion })).toEqual(each(CONFLICT));
    expect(await client.get(services, metadata)).toEqual(current);
  },

  async 'replacing a deleted object fails, in a way that depends on its kind'({ client, create }) {
    const deletable = [
      [leases, create.lease, CONFLICT],
      [services, create.service, CONFLICT],
      [secrets, create.secret, '404 NotFound'],
    ] as const;
    for (const [kind, createOne, answer] of deletable) {
      const object = await createOne('deleted');
      await client.remove(kind, object.metadata);
      expect(await answerTo(client.replace(kind, object)), kind.kind).toBe(answer);
      expect(await client.get(kind, object.metadata)).toBeUndefined();
    }
  },

  async 'of several writers that start from one version, one wins'({ client, create }) {
    const lease = await create.lease('contested');
    const holders = ['a', 'b', 'c'];
    const answers = await Promise.all(
      holders.map((holderIdentity) => answerTo(client.replace(leases, { ...lease, spec: { holderIdentity } }))),
    );
    expect(answers.toSorted()).toEqual([CONFLICT, CONFLICT, 'accepted']);
    expect((await client.get(leases, lease.metadata)).spec.holderIdentity).toBe(holders[answers.indexOf('accepted')]);
  },
};
