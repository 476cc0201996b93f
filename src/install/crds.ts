import { crdOf } from '../api/crd.ts';
import { resources } from '../api/resources.ts';
import { sleep, systemClock } from '../base/clock.ts';
import type { Client } from '../kube/client.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';

type Crd = KubeObject & { status?: { conditions?: { type: string; status: string }[] | null } };

const definitions: Kind<Crd> = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  plural: 'customresourcedefinitions',
  namespaced: false,
};

const ESTABLISHED_MS = { within: 60_000, askEvery: 200 };

export const crds = (): KubeObject[] => resources.map(crdOf);

/** Returns once the API server serves them all. */
export async function applyCrds(client: Client): Promise<void> {
  const deadline = systemClock.now() + ESTABLISHED_MS.within;
  for (const crd of crds()) {
    // Applying it again changes nothing, and needs no right to read.
    for (; ; await sleep(systemClock, ESTABLISHED_MS.askEvery)) {
      const { status } = await client.apply(definitions, crd);
      if (status?.conditions?.some(({ type, status: is }) => type === 'Established' && is === 'True')) break;
      if (systemClock.now() > deadline) throw new Error(`the API server does not serve the CRD ${crd.metadata.name}`);
    }
  }
}
