/** What a member's agent says right now, read through `pods/proxy` with the user's own rights. */
import type { Pod, Ref } from '../kube/objects.ts';
import { isForbidden } from '../kube/transport.ts';
import { observation } from '../protocol/messages.ts';
import type { Observation } from '../protocol/messages.ts';
import { STATUS_PORT } from '../protocol/pod-layout.ts';
import { REPLICATION_PATH, replication } from '../protocol/replication.ts';
import type { Replication } from '../protocol/replication.ts';
import type { Api } from './api.ts';

export interface Reading {
  observation?: Observation;
  /** Unset where the engine tells no positions. */
  replication?: Replication;
  /** Why there is no observation. */
  silence?: 'forbidden' | 'unreachable';
}

/** The API server waits much longer than this for a pod on a lost node. */
const ANSWER_MS = 2000;

export async function readPage(
  api: Api,
  { name, namespace = api.namespace }: Ref,
  path: string,
  timeoutMs = ANSWER_MS,
): Promise<unknown> {
  let text = '';
  const call = api.readPod({ name, namespace, port: STATUS_PORT, path }, (line) => (text += line));
  const late = new Promise<never>((_, reject) => setTimeout(reject, timeoutMs, new Error('no answer in time')).unref());
  await Promise.race([call.result, late]).finally(call.cancel);
  return JSON.parse(text);
}

async function readAgent(api: Api, pod: Pod): Promise<Reading> {
  if (!pod.status?.podIP) return {};
  const figures = readPage(api, pod.metadata, REPLICATION_PATH).then(
    (page) => replication.safeParse(page).data,
    () => undefined,
  );
  try {
    const heard = observation.parse(await readPage(api, pod.metadata, '/observation'));
    // A pod's address can pass to another pod.
    return heard.podUid === pod.metadata.uid
      ? { observation: heard, replication: await figures }
      : { silence: 'unreachable' };
  } catch (error) {
    return { silence: isForbidden(error) ? 'forbidden' : 'unreachable' };
  }
}

/** By the pods' names. It never fails: a reading says what is missing. */
export async function readAgents(api: Api, pods: Pod[]): Promise<Map<string, Reading>> {
  return new Map(await Promise.all(pods.map(async (pod) => [pod.metadata.name, await readAgent(api, pod)] as const)));
}
