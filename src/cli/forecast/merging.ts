/** What a write leaves of an object. */
import { isMapping } from '../../base/json.ts';
import type { Container, KubeObject, Pod } from '../../kube/objects.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** A JSON merge patch, as RFC 7386 defines it. */
export function patched<T>(target: T, patch: unknown): T {
  if (!isMapping(patch)) return patch as T;
  const fields = new Map(Object.entries(isMapping(target) ? target : {}));
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) fields.delete(name);
    else if (value !== undefined) fields.set(name, patched(fields.get(name), value));
  }
  return Object.fromEntries(fields) as T;
}

export function resized(pod: Pod, container: Container): Pod {
  const containers = pod.spec.containers.map((one) => (one.name === container.name ? patched(one, container) : one));
  return { ...pod, spec: { ...pod.spec, containers } };
}

function removals(before: unknown, after: unknown): Record<string, unknown> {
  if (!isMapping(before) || !isMapping(after)) return {};
  const entries = Object.keys(before).flatMap((name): [string, unknown][] => {
    if (!Object.hasOwn(after, name)) return [[name, null]];
    const inner = removals(before[name], after[name]);
    return Object.keys(inner).length > 0 ? [[name, inner]] : [];
  });
  return Object.fromEntries(entries);
}

function lastAppliedOf({ metadata }: KubeObject): unknown {
  try {
    return JSON.parse(metadata.annotations?.[LAST_APPLIED] ?? '{}');
  } catch {
    return {};
  }
}

/** The parts of a manifest that are its author's, and not the server's. */
export function authored(manifest: unknown): object {
  const { metadata, spec } = isMapping(manifest) ? manifest : {};
  const { labels, annotations } = isMapping(metadata) ? metadata : {};
  return { metadata: { labels: labels ?? {}, annotations: annotations ?? {} }, spec };
}

/** As `kubectl apply` leaves it: a field goes if it was applied last time and is missing now. What others set stays. */
export function applied<T extends KubeObject>(live: T, manifest: unknown): T {
  const wanted = authored(manifest);
  return patched(patched(live, removals(authored(lastAppliedOf(live)), wanted)), wanted);
}
