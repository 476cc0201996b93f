import { pino } from 'pino';
import { systemClock as clock } from '../../../src/base/clock.ts';
import { Cache } from '../../../src/kube/cache.ts';
import { Client } from '../../../src/kube/client.ts';
import { HttpsTransport } from '../../../src/kube/https-transport.ts';
import { claims, type Kind, volumes } from '../../../src/kube/kinds.ts';
import { keyOf, type KubeObject } from '../../../src/kube/objects.ts';
import { WorkQueue } from '../../../src/kube/queue.ts';
import { accessAs } from '../cluster/credentials.ts';
import { reclaimVolume, serveClaim } from '../storage/provisioning.ts';

const log = pino();
const client = new Client({ transport: new HttpsTransport(accessAs('provisioner')), clock, timeoutMs: 10_000 });

function control<T extends KubeObject>(
  kind: Kind<T>,
  act: (client: Client, object: T) => Promise<void>,
): Promise<void> {
  const cache = new Cache({ client, kind, clock, random: Math.random, log });
  const reconcile = async (key: string): Promise<undefined> => {
    const object = cache.get(key);
    if (object) await act(client, object);
  };
  const queue = new WorkQueue({ name: kind.plural, clock, log, concurrency: 4, maxBackoffMs: 2000, reconcile });
  cache.onChange((_, object) => object && queue.add(keyOf(object)));
  queue.resume();
  return cache.run(new AbortController().signal);
}

await Promise.all([control(claims, serveClaim), control(volumes, reclaimVolume)]);
