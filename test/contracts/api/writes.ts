import { expect } from 'vitest';
import { disruptionBudgets, leases, secrets, services } from '../../../src/kube/kinds.ts';
import type { Cases } from './case.ts';
import { answerTo } from './case.ts';
import { withMetadata } from './objects.ts';

const statusOf = (reason: string) => ({
  conditions: [{ type: 'Tested', status: 'True', reason, message: 'm', lastTransitionTime: '2030-01-01T00:00:00Z' }],
});

export const writes: Cases = {
  async 'a name is taken once, and its next holder has another uid'({ client, create }) {
    const first = await create.secret('taken');
    expect(await answerTo(create.secret('taken'))).toBe('409 AlreadyExists');
    expect(await client.remove(secrets, first.metadata)).toBeUndefined();
    expect((await create.secret('taken')).metadata.uid).not.toBe(first.metadata.uid);
  },

  async 'a missing object cannot be written, and is no error to read, delete or evict'({ client, namespace }) {
    const metadata = { name: 'missing', namespace };
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata };
    expect(await answerTo(client.replace(secrets, secret))).toBe('404 NotFound');
    expect(await answerTo(client.patch(secrets, metadata, {}))).toBe('404 NotFound');
    expect(await answerTo(client.patchStatus(services, metadata, {}))).toBe('404 NotFound');
    expect(await client.get(secrets, metadata)).toBeUndefined();
    expect(await client.remove(secrets, metadata)).toBeUndefined();
    expect(await answerTo(client.evict(metadata, { uid: undefined }))).toBe('accepted');
  },

  async 'bad names and label values are invalid'({ create }) {
    expect(await answerTo(create.secret('Upper'))).toBe('422 Invalid');
    expect(await answerTo(create.service('has.dot'))).toBe('422 Invalid');
    expect(await answerTo(create.secret('long-label', { labels: { a: 'x'.repeat(64) } }))).toBe('422 Invalid');
    expect(await answerTo(create.secret('has.dot', { labels: { a: 'x'.repeat(63) } }))).toBe('accepted');
  },

  async 'a write that changes nothing keeps the version'({ client, create }) {
    const { metadata } = await create.service('unchanged', { labels: { a: '1' } });
    const before = await client.patchStatus(services, metadata, { status: statusOf('Same') });
    expect(before.metadata.resourceVersion).not.toBe(metadata.resourceVersion);
    expect(await client.replace(services, before)).toEqual(before);
    expect(await client.replaceStatus(services, before)).toEqual(before);
    expect(await client.patch(services, metadata, { metadata: { labels: { a: '1', b: null } } })).toEqual(before);
    expect(await client.patchStatus(services, metadata, { status: statusOf('Same') })).toEqual(before);
  },

  async 'the generation counts changes of spec and the start of deletion, and nothing else'({ client, create }) {
    const { metadata } = await create.budget('generations', { minAvailable: 1 }, { finalizers: ['example.com/held'] });
    const generations = [
      await client.patch(disruptionBudgets, metadata, { metadata: { labels: { a: '1' }, annotations: { b: '2' } } }),
      await client.patchStatus(disruptionBudgets, metadata, { status: { expectedPods: 7 } }),
      await client.patch(disruptionBudgets, metadata, { spec: { minAvailable: 2 } }),
      await client.patch(disruptionBudgets, metadata, { spec: { minAvailable: 2 } }),
      await client.remove(disruptionBudgets, metadata),
    ].map((budget) => budget.metadata.generation);
    await client.patch(disruptionBudgets, metadata, { metadata: { finalizers: null } });
    expect([metadata.generation, ...generations]).toEqual([1, 1, 1, 2, 2, 3]);
  },

  async 'the status is written only through its subresource, which leaves the spec alone'({ client, create }) {
    const { metadata } = await create.service('halves');
    const both = (word: string) => ({ spec: { selector: { by: word } }, status: statusOf(word) });
    const merged = (service, word: string) => ({
      ...service,
      ...both(word),
      spec: { ...service.spec, ...both(word).spec },
    });
    const halvesOf = ({ spec, status }) => [spec.selector?.by, status?.conditions?.[0].reason];

    let service = await client.patch(services, metadata, both('A'));
    expect(halvesOf(service)).toEqual(['A', undefined]);
    service = await client.patchStatus(services, metadata, both('B'));
    expect(halvesOf(service)).toEqual(['A', 'B']);
    service = await client.replace(services, merged(service, 'C'));
    expect(halvesOf(service)).toEqual(['C', 'B']);
    service = await client.replaceStatus(services, merged(service, 'D'));
    expect(halvesOf(service)).toEqual(['C', 'D']);
  },

  async 'a merge patch merges maps, replaces lists, and removes what is null'({ client, create }) {
    const { metadata } = await create.service('merged', { labels: { kept: '1', gone: '1' }, annotations: { a: '1' } });
    const patched = await client.patch(services, metadata, {
      metadata: { labels: { gone: null, added: '1' }, annotations: null },
      spec: { ports: [{ port: 81 }] },
    });
    expect(patched.metadata.labels).toEqual({ kept: '1', added: '1' });
    expect(patched.metadata).not.toHaveProperty('annotations');
    expect(patched.spec).toMatchObject({ clusterIP: 'None', ports: [{ port: 81 }] });
  },

  async 'a replacement drops what it leaves out'({ client, create }) {
    const secret = await create.secret('replaced', { labels: { a: '1' } });
    const replaced = await client.replace(secrets, withMetadata(secret, { labels: undefined }));
    expect(replaced.metadata).not.toHaveProperty('labels');
  },

  async 'a Lease takes times with exactly six decimals, and a positive duration'({ client, create }) {
    const spec = { renewTime: '2030-01-01T00:00:00.123456Z', leaseDurationSeconds: 15 };
    const lease = await create.lease('timed', spec);
    expect(lease.spec).toEqual(spec);
    const answerToSpec = (change) => answerTo(client.replace(leases, { ...lease, spec: { ...spec, ...change } }));
    expect(await answerToSpec({ renewTime: '2030-01-01T00:00:00.123Z' })).toBe('400 BadRequest');
    expect(await answerToSpec({ acquireTime: '2030-01-01T00:00:00Z' })).toBe('400 BadRequest');
    expect(await answerToSpec({ leaseDurationSeconds: 0 })).toBe('422 Invalid');
  },
};
