import { expect } from 'vitest';
import { leases, secrets } from '../../../src/kube/kinds.ts';
import type { Secret } from '../../../src/kube/objects.ts';
import type { Cases } from './case.ts';
import type { ApiSubject } from './subject.ts';

interface Change {
  type: string;
  object: Secret;
}

/** One more than fits the client's page. */
const MANY = 501;

/** The changes to Secrets after that version, through the first to the one named `last`. */
async function changesThrough(
  last: string,
  { client, namespace }: ApiSubject,
  from: { resourceVersion: string; labelSelector: string },
): Promise<Change[]> {
  const changes: Change[] = [];
  const done = new AbortController();
  const onEvent = (event) => {
    if (event.type === 'BOOKMARK') return;
    changes.push(event);
    if (event.object.metadata.name === last) done.abort();
  };
  await client.watch({ kind: secrets, namespace, timeoutSeconds: 20, ...from }, onEvent, done.signal);
  return changes;
}

const summaryOf = ({ type, object }: Change): string => `${type} ${object.metadata.name}`;

export const watches: Cases = {
  async 'a list has what its selector matches'({ client, create, namespace }) {
    await create.secret('red', { labels: { listed: '', colour: 'red' } });
    await create.secret('blue', { labels: { listed: '', colour: 'blue' } });
    await create.secret('plain', { labels: { listed: '' } });
    const matches = {
      'colour=red': ['red'],
      'colour!=red': ['blue', 'plain'],
      'colour in (red,blue)': ['blue', 'red'],
      'colour notin (blue)': ['plain', 'red'],
      colour: ['blue', 'red'],
      '!colour': ['plain'],
    };
    for (const [selector, names] of Object.entries(matches)) {
      const found = await client.list(secrets, { namespace, labelSelector: `listed,${selector}` });
      expect(found.map(({ metadata }) => metadata.name).toSorted(), selector).toEqual(names);
    }
  },

  async 'a list of several pages has every object once'({ client, create, namespace }) {
    const names = Array.from({ length: MANY }, (_, index) => `paged-${index}`);
    for (let from = 0; from < MANY; from += 20)
      await Promise.all(names.slice(from, from + 20).map((name) => create.lease(name, {}, { labels: { paged: '' } })));
    const found = await client.list(leases, { namespace, labelSelector: 'paged' });
    expect(found.map(({ metadata }) => metadata.name).toSorted()).toEqual(names.toSorted());
  },

  async 'an object enters and leaves a watch with its labels'(subject) {
    const { client, create, namespace } = subject;
    const labelSelector = 'view=in';
    const { resourceVersion } = await client.snapshot(secrets, { namespace, labelSelector });
    const watching = changesThrough('end-of-view', subject, { resourceVersion, labelSelector });
    const { metadata } = await create.secret('mover');
    const label = (labels) => client.patch(secrets, metadata, { metadata: { labels } });
    await label({ view: 'in' });
    const lastInView = await label({ other: '1' });
    await label({ other: '1' });
    const left = await label({ view: 'out' });
    await client.remove(secrets, metadata);
    await create.secret('end-of-view', { labels: { view: 'in' } });

    const changes = await watching;
    expect(changes.map(summaryOf)).toEqual(['ADDED mover', 'MODIFIED mover', 'DELETED mover', 'ADDED end-of-view']);
    expect(changes[1].object).toEqual(lastInView);
    // It leaves as it last matched, but at the version of the write that took it away.
    const { labels } = lastInView.metadata;
    expect(changes[2].object.metadata).toMatchObject({ labels, resourceVersion: left.metadata.resourceVersion });
  },

  async 'a watch resumes just after the version of a list, or of any event'(subject) {
    const { client, create, namespace } = subject;
    const [labelSelector, labels] = ['resumed', { resumed: '' }];
    const { metadata } = await create.secret('early', { labels });
    const { resourceVersion } = await client.snapshot(secrets, { namespace, labelSelector });
    await client.patch(secrets, metadata, { metadata: { labels: { a: '1' } } });
    await client.remove(secrets, metadata);
    await create.secret('late', { labels });

    const all = await changesThrough('late', subject, { resourceVersion, labelSelector });
    expect(all.map(summaryOf)).toEqual(['MODIFIED early', 'DELETED early', 'ADDED late']);
    for (const seen of [1, 2]) {
      const from = { resourceVersion: all[seen - 1].object.metadata.resourceVersion, labelSelector };
      expect(await changesThrough('late', subject, from)).toEqual(all.slice(seen));
    }
  },

  async 'the server ends a quiet watch cleanly when its time is up'({ client, clock, namespace }) {
    const { resourceVersion } = await client.snapshot(secrets, { namespace });
    const request = { kind: secrets, namespace, labelSelector: 'quiet', resourceVersion, timeoutSeconds: 1 };
    const [startedAt, types] = [clock.now(), [] as string[]];
    await client.watch(request, ({ type }) => void types.push(type), new AbortController().signal);
    expect(clock.now() - startedAt).toBeGreaterThanOrEqual(1000);
    expect(types.filter((type) => type !== 'BOOKMARK')).toEqual([]);
  },
};
