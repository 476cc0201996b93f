import type { Field } from './field.ts';

/** The objects of that kind in the same input and namespace. */
export type Siblings = (kind: string) => Field[];

export interface Format {
  kind: string;
  apiVersions: string[];
  /** For an object that only adds to another: why it is left out if none took it up. */
  alone?: string;
  convert?: (source: Field, siblings: Siblings) => object[];
}
