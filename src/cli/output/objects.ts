import type { KubeObject } from '../../kube/objects.ts';
import { printDocument } from './document.ts';
import { print } from './streams.ts';

/** As kubectl names it, and takes it. */
export const referenceTo = ({ apiVersion, kind, metadata }: KubeObject): string =>
  `${kind.toLowerCase()}.${apiVersion.split('/')[0]}/${metadata.name}`;

export function printObject(object: KubeObject, format: string): void {
  if (format === 'json' || format === 'yaml') printDocument(object, format);
  else print(referenceTo(object));
}
