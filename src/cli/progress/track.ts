import { once } from 'node:events';
import { sleep, systemClock } from '../../base/clock.ts';
import { messageOf } from '../../base/logger.ts';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { isExpired } from '../../kube/transport.ts';
import { isPassing } from '../api.ts';
import type { Api } from '../api.ts';
import { CliError } from '../errors.ts';
import { interruption } from '../interruption.ts';
import { Screen } from '../output/screen.ts';
import { print, warn } from '../output/streams.ts';
import { isTerminal } from '../output/text.ts';
import type { Progress } from './progress.ts';
import { changesBetween, frameOf } from './render.ts';

interface Tracking<T extends KubeObject> {
  kind: Kind<T>;
  object: T;
  progressOf(object: T): Progress;
  patienceMs: number;
  /** Standard output is wanted for something else, so progress goes to standard error. */
  isAside: boolean;
}

export interface Tracked<T> {
  /** As last seen. */
  object: T;
  end: 'ended' | 'interrupted' | 'timedOut';
}

/** The operator ends a Backup or an Operation that runs out of time. This much later, it must itself be at fault. */
export const GRACE_SECONDS = 60;

const WATCH_SECONDS = 30;
const RETRY_MS = 1000;

/** Shows an object's progress until that has an outcome. It outlasts the API server's restarts. */
export async function track<T extends KubeObject>(api: Api, tracking: Tracking<T>): Promise<Tracked<T>> {
  const { kind, patienceMs, isAside } = tracking;
  const { name, namespace, uid } = tracking.object.metadata;
  const done = new AbortController();
  let object = tracking.object;
  let progress: Progress | undefined;
  const screen =
    isTerminal() && !isAside
      ? new Screen((width) => (progress ? frameOf(progress, width, new Date(), done.signal.aborted) : []))
      : undefined;
  const show = (next: Progress): void => {
    if (done.signal.aborted) return;
    if (!screen) for (const line of changesBetween(progress, next)) (isAside ? warn : print)(line);
    progress = next;
    if (next.outcome) done.abort();
  };
  const see = (seen: T | undefined, isGone: boolean): void => {
    // With a short TTL, its deletion may be the first news of its end.
    if (seen && seen.metadata.uid === uid) show(tracking.progressOf((object = seen)));
    if (!done.signal.aborted && (isGone || seen?.metadata.uid !== uid))
      throw new CliError(`${kind.kind} ${name} was deleted`);
  };
  const watch = async (): Promise<'ended'> => {
    const scope = { namespace, fieldSelector: `metadata.name=${name}` };
    let resourceVersion = object.metadata.resourceVersion;
    see(object, false);
    while (!done.signal.aborted) {
      try {
        if (resourceVersion === undefined) {
          const snapshot = await api.client.snapshot(kind, scope);
          resourceVersion = snapshot.resourceVersion;
          see(snapshot.items[0], false);
        }
        const request = { kind, ...scope, resourceVersion, timeoutSeconds: WATCH_SECONDS };
        await api.client.watch(
          request,
          (event) => event.type === 'BOOKMARK' || see(event.object, event.type === 'DELETED'),
          done.signal,
        );
      } catch (error) {
        if (!isPassing(error)) throw error;
        if (!isExpired(error)) show({ ...tracking.progressOf(object), message: `Trying again: ${messageOf(error)}` });
        await sleep(systemClock, RETRY_MS, done.signal);
      }
      resourceVersion = undefined;
    }
    return 'ended';
  };
  const interrupted = once(interruption(done.signal), 'abort').then(() => 'interrupted' as const);
  const timedOut = new Promise<'timedOut'>((resolve) =>
    setTimeout(resolve, Math.min(patienceMs, 2 ** 31 - 1), 'timedOut'),
  );
  const end = await Promise.race([watch(), interrupted, timedOut]).finally(() => {
    done.abort();
    screen?.close();
  });
  return { object, end };
}
