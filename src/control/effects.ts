import type { Occurrence } from '../kube/events.ts';
import type { Kind } from '../kube/kinds.ts';
import type { Container, KubeObject } from '../kube/objects.ts';

interface Write {
  kind: Kind;
  /** The object to create or store, or the one to act on as it was observed. */
  object: KubeObject;
  /** Raised once the write has succeeded. */
  events?: Occurrence[];
}

/** One write to the API. All but a creation fail if the object is no longer the one that was observed. */
export type Effect =
  | (Write & { verb: 'create' | 'replace' | 'writeStatus' | 'evict' })
  | (Write & { verb: 'delete'; isForced?: true; orphans?: true })
  | (Write & { verb: 'resize'; container: Container })
  | (Write & { verb: 'patch'; patch: { metadata?: object; spec?: object; data?: object }; newOwner?: KubeObject })
  /** Asks whether admission would let the object be created, and stores nothing. */
  | (Write & { verb: 'rehearse' });

export const create = <T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Effect => ({
  verb: 'create',
  kind,
  object,
});

export function writeStatus<T extends KubeObject & { status?: object }>(
  kind: Kind<T>,
  object: T,
  status: NoInfer<T>['status'],
  events: Occurrence[] = [],
): Effect {
  const updated: T = { ...object, status };
  return { verb: 'writeStatus', kind, object: updated, events };
}

export const normal = (reason: string, message: string): Occurrence => ({ type: 'Normal', reason, message });
export const warning = (reason: string, message: string): Occurrence => ({ type: 'Warning', reason, message });
