import { ANNOTATION } from '../api/names.ts';
import type { KubeObject } from '../kube/objects.ts';

/** Whether it was made from a later spec of its owner than this one, which then comes from a cache that lags. */
export const isFromLaterSpec = (object: KubeObject | undefined, owner: KubeObject): boolean =>
  Number(object?.metadata.annotations?.[ANNOTATION.generation]) > (owner.metadata.generation ?? 0);
