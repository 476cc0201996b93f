import { z } from 'zod';

export const GROUP = 'baton.dev';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${GROUP}/${VERSION}`;

export interface CelRule {
  rule: string;
  message: string;
}

/** Attaches rules that the API server checks at apply. */
export function checked<T extends z.ZodType>(schema: T, ...rules: CelRule[]): T {
  return schema.meta({ ...schema.meta(), 'x-kubernetes-validations': rules });
}

export function unchanged(message: string): CelRule {
  return { rule: 'self == oldSelf', message };
}

export function atMost<T extends z.ZodRecord>(entries: number, schema: T): T {
  return schema.meta({ maxProperties: entries });
}

/** A Kubernetes type that Baton passes on as it is. The API server judges it where it is used. */
export function passedOn<T>(description: string): z.ZodType<T> {
  return z.looseObject({}).describe(description) as z.ZodType as z.ZodType<T>;
}

export const text = (maxLength: number): z.ZodString => z.string().max(maxLength);

export const counter = z.number().int().min(0);

export const port = z.int32().min(1).max(65535);

export const enginePort = checked(port, {
  rule: '!(self in [7471, 7472])',
  message: "ports 7471 and 7472 are the agent's: choose another",
});

export const objectName = text(253).min(1);

/** The name of another object in the same namespace. */
export const reference = objectName.regex(/^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/);

export const quantity = checked(z.union([z.int().min(0), text(32)]), {
  rule: "type(self) == int || (isQuantity(self) && !self.startsWith('-'))",
  message: 'write a Kubernetes quantity, such as 10Gi, 512Mi or 100m',
});

export const condition = z.object({
  type: text(63),
  status: z.enum(['True', 'False']),
  reason: text(63),
  message: z.string(),
  observedGeneration: z.number().int(),
  lastTransitionTime: text(40),
});
export type Condition = z.infer<typeof condition>;

export const conditions = z
  .array(condition)
  .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['type'] });

/** Stricter than other names: it starts with a letter, and has no dot. */
export const SERVICE_NAME = /^[a-z]([-a-z0-9]*[a-z0-9])?$/;

/** For a kind whose names become part of Services' names. */
export function serviceSafeName(kind: string, maxLength: number): CelRule[] {
  return [
    {
      rule: `size(self.metadata.name) <= ${maxLength}`,
      message: `metadata.name is too long for the Services named after it: give the ${kind} a name of at most ${maxLength} characters`,
    },
    {
      rule: `self.metadata.name.matches('${SERVICE_NAME.source}')`,
      message: `metadata.name becomes part of Service names: start it with a letter, and use only a-z, 0-9 and '-'`,
    },
  ];
}

export interface Column {
  name: string;
  type: 'string' | 'integer' | 'date';
  jsonPath: string;
  /** 1 shows the column only with `-o wide`. */
  priority?: 1;
}

/** All that a CustomResourceDefinition is derived from. */
export interface Resource {
  kind: { kind: string; plural: string; namespaced: boolean };
  shortName: string;
  description: string;
  spec: z.ZodType;
  status?: z.ZodType;
  rules: CelRule[];
  columns: Column[];
  /** Whether `kubectl scale` and autoscalers can set `spec.replicas`. */
  scales?: true;
}

export const ageColumn: Column = { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' };

export function conditionColumn(type: string): Column {
  return { name: type, type: 'string', jsonPath: `.status.conditions[?(@.type=="${type}")].status` };
}
