import type { Clock } from '../../../src/base/clock.ts';
import type { Client } from '../../../src/kube/client.ts';
import type { Ref } from '../../../src/kube/objects.ts';

/** An API server, with a kubelet and a disruption controller as far as the contract needs them. */
export interface ApiSubject {
  client: Client;
  clock: Clock;
  namespace: string;
  /** Resolves once the pod is running and ready. */
  untilReady: (pod: Ref) => Promise<void>;
  /** Resolves once evictions are judged by the budget's latest spec, and by this many healthy pods. */
  untilCounted: (budget: Ref, healthy: number) => Promise<void>;
}

/** Runs one test. Tests may share a namespace, so each uses names of its own. */
export type WithApi = (body: (subject: ApiSubject) => Promise<void>) => Promise<void>;
