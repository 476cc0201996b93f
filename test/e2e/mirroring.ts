import { afterAll, beforeAll, expect } from 'vitest';
import { cephDown, cephUp } from '../../tools/lab/lab.ts';
import { kubectl } from '../../tools/testbed/api.ts';
import { MirrorSite } from '../../tools/testbed/mirror-site.ts';

/** Two new Ceph sites for the tests of one file. */
export function twoSites() {
  const [a, b] = [new MirrorSite('a'), new MirrorSite('b')];
  beforeAll(async () => {
    await cephDown();
    await cephUp();
  });
  afterAll(async () => {
    await Promise.all([a.remove(), b.remove()]);
    await cephDown();
  });
  return { a, b };
}

export const uidsOf = async (site) => (await site.daemons()).map(({ metadata }) => metadata.uid).toSorted();

export const peersIn = async (site, pool) =>
  JSON.parse(await site.sh(`rbd mirror pool info ${pool} --all --format json`)).peers ?? [];

export const conditionIn = (status, type) => status.conditions.find((condition) => condition.type === type);

/** In no object but a Secret, and in no log of a pod or of the operator. */
export async function expectHidden(sites, secrets) {
  const texts = [
    await kubectl(['logs', '-n', 'baton-system', '-l', 'app.kubernetes.io/name=baton-operator', '--tail=-1']),
  ];
  expect(texts[0]).toContain('waiting for the first list');
  for (const site of sites) {
    texts.push(await site.kubectl(['get', 'brm,bms,bop,pods,events', '-o', 'json']));
    texts.push(await site.kubectl(['logs', '-l', 'baton.dev/rbd-mirror', '--tail=-1']));
    texts.push(await site.baton(['status', 'brm/dr', '-o', 'json']));
  }
  expect(secrets.filter((secret) => texts.some((text) => text.includes(secret)))).toEqual([]);
}
