import { describe, expect, it } from 'vitest';
import { fixture, podNamed } from '../../test/sim/api/fixture.ts';
import type { ApiModel } from '../../test/sim/api/model.ts';
import { DeadlineError } from './client.ts';
import { disruptionBudgets, leases, pods } from './kinds.ts';
import { controllerReference, isControlledBy } from './objects.ts';
import type { DisruptionBudget, ObjectMeta, Pod } from './objects.ts';
import { ApiError, isAlreadyExists, isConflict, isExpired, isNotFound, isTooManyRequests } from './transport.ts';

const a = { namespace: 'ns', name: 'a' };

function startPod(api: ApiModel, name: string, metadata?: Partial<ObjectMeta>): Pod {
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  return api.patchStatus(pods, api.create(pods, podNamed(name, metadata)).metadata, { status });
}

describe('reading', () => {
  it('gives undefined for a missing object, and only for that', async () => {
    const { client, connection } = fixture();
    expect(await client.get(pods, a)).toBeUndefined();
    connection.faults.request = () => ({ refuseWith: new ApiError(403, 'Forbidden', 'no') });
    await expect(client.get(pods, a)).rejects.toMatchObject({ code: 403 });
  });

  it('lists in pages of one snapshot, and fails rather than give part of one', async () => {
    const { api, client, connection } = fixture();
    const all = Array.from({ length: 1100 }, (_, index) => api.create(pods, podNamed(`p${index}`)));
    let pages = 0;
    connection.faults.request = () => {
      if (pages++ > 0) api.create(pods, podNamed(`late${pages}`));
      return undefined;
    };
    expect(await client.list(pods)).toEqual(all);
    expect(pages).toBe(3);
    connection.faults.request = () => {
      api.compact();
      return undefined;
    };
    await expect(client.list(pods)).rejects.toSatisfy(isExpired);
  });
});

describe('writing', () => {
  it('tells a taken name, a stale version and a missing object apart', async () => {
    const { client } = fixture();
    const stale = await client.create(pods, podNamed('a'));
    await client.patch(pods, a, { metadata: { labels: { x: '1' } } });
    const { resourceVersion } = stale.metadata;
    const failures = await Promise.all(
      [
        client.create(pods, podNamed('a')),
        client.replace(pods, stale),
        client.patchStatus(pods, a, { metadata: { resourceVersion }, status: { phase: 'Running' } }),
        client.patch(pods, { ...a, name: 'deleted' }, {}),
      ].map((call) => call.catch((error: unknown) => error)),
    );
    expect(failures.map(isAlreadyExists)).toEqual([true, false, false, false]);
    expect(failures.map(isConflict)).toEqual([false, true, true, false]);
    expect(failures.map(isNotFound)).toEqual([false, false, false, true]);
  });

  it('keeps spec and status apart, and counts generations of the spec only', async () => {
    const { client } = fixture();
    const both = { spec: { containers: [] }, status: { phase: 'Running' as const } };
    const created = await client.create(pods, { ...podNamed('a'), status: both.status });
    expect(created.status).toEqual({ phase: 'Pending' });
    const running = await client.replaceStatus(pods, { ...created, ...both });
    expect(running).toMatchObject({ metadata: { generation: 1 }, spec: created.spec, status: both.status });
    const edited = await client.replace(pods, { ...running, ...both, status: {} });
    expect(edited).toMatchObject({ metadata: { generation: 2 }, ...both });
  });

  it('merges patches, and stores nothing for one that changes nothing', async () => {
    const { api, client } = fixture();
    api.create(pods, podNamed('a', { labels: { keep: '1', drop: '1' } }));
    const actors: unknown[] = [];
    api.onWrite(({ actor }) => actors.push(actor));
    const patch = { metadata: { labels: { drop: null, add: '1' } } };
    const patched = await client.patch(pods, a, patch);
    expect(patched.metadata.labels).toEqual({ keep: '1', add: '1' });
    expect(await client.patch(pods, a, patch)).toBe(patched);
    expect(actors).toEqual(['client']);
  });

  it('is refused a long label value and a MicroTime in milliseconds', async () => {
    const { client, clock } = fixture();
    await expect(client.create(pods, podNamed('a', { labels: { x: 'x'.repeat(64) } }))).rejects.toMatchObject({
      code: 422,
    });
    const spec = { renewTime: clock.date().toISOString() };
    await expect(client.create(leases, { ...leases, metadata: a, spec })).rejects.toMatchObject({ code: 400 });
  });
});

describe('removing', () => {
  it('spares a namesake, gives a pod its grace period, and accepts that it is gone', async () => {
    const { api, client } = fixture();
    const { uid } = startPod(api, 'a').metadata;
    await expect(client.remove(pods, a, { uid: 'earlier' })).rejects.toSatisfy(isConflict);
    expect((await client.remove(pods, a, { uid }))?.metadata.deletionTimestamp).toBe('2030-01-01T00:00:30Z');
    expect(await client.remove(pods, a, { uid, gracePeriodSeconds: 0 })).toBeUndefined();
    expect(api.list(pods)).toEqual([]);
    expect(await client.remove(pods, a, { uid })).toBeUndefined();
  });

  it('waits for finalizers, and then takes the dependents, which a namesake does not control', async () => {
    const { api, client } = fixture();
    const owner = api.create(pods, podNamed('a', { finalizers: ['example.com/hold'] }));
    const dependent = api.create(pods, podNamed('b', { ownerReferences: [controllerReference(owner)] }));
    expect(await client.remove(pods, a)).toBeDefined();
    expect(api.list(pods)).toHaveLength(2);
    await client.patch(pods, a, { metadata: { finalizers: null } });
    expect(api.list(pods)).toEqual([]);
    expect(isControlledBy(dependent, owner)).toBe(true);
    expect(isControlledBy(dependent, api.create(pods, podNamed('a')))).toBe(false);
  });

  it.each<DisruptionBudget['spec']>([{ minAvailable: 2 }, { maxUnavailable: 1 }, { minAvailable: '51%' }])(
    'evicts within a budget of %o, which a direct delete ignores',
    async (limit) => {
      const { api, client } = fixture();
      const set = { apiVersion: 'example.com/v1', kind: 'Set', metadata: a, spec: { replicas: 3 } };
      const owner = api.create({ apiVersion: set.apiVersion, kind: set.kind, plural: 'sets', namespaced: true }, set);
      const member = { labels: { set: 'a' }, ownerReferences: [controllerReference(owner)] };
      const [first, second] = [startPod(api, 'x', member), startPod(api, 'y', member), startPod(api, 'z', member)];
      const spec = { ...limit, selector: { matchLabels: member.labels } };
      api.create(disruptionBudgets, { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: a, spec });

      await client.evict(first.metadata, { uid: first.metadata.uid });
      await expect(client.evict(second.metadata, { uid: second.metadata.uid })).rejects.toSatisfy(isTooManyRequests);
      await client.remove(pods, second.metadata);
      expect(api.list(pods).map((pod) => !!pod.metadata.deletionTimestamp)).toEqual([true, true, false]);
    },
  );
});

describe('deadlines', () => {
  it('ends a call that gets no answer, though its write may land later', async () => {
    const { api, client, clock, connection } = fixture();
    connection.faults.request = () => ({ requestDelayMs: 15_000 });
    const call = client.create(pods, podNamed('a'));
    await expect(clock.settle(call)).rejects.toEqual(new DeadlineError('create pods ns/a timed out after 10000 ms'));
    expect(clock.now()).toBe(10_000);
    await clock.run(5000);
    expect(api.get(pods, a)).toBeDefined();
  });

  it('honours Retry-After for as long as the deadline allows, except for an eviction', async () => {
    const { client, clock, connection } = fixture();
    const attempts: string[] = [];
    connection.faults.request = ({ verb }) => {
      attempts.push(`${verb}@${clock.now()}`);
      return { refuseWith: new ApiError(429, 'TooManyRequests', 'slow down', 4000) };
    };
    await expect(clock.settle(client.evict(a, { uid: 'u' }))).rejects.toSatisfy(isTooManyRequests);
    await expect(clock.settle(client.get(pods, a))).rejects.toSatisfy(isTooManyRequests);
    expect(attempts).toEqual(['evict@0', 'get@0', 'get@4000', 'get@8000']);
  });
});
