import { z } from 'zod';
import type { KubeObject } from '../kube/objects.ts';
import type { CelRule, Resource } from './schema.ts';
import { GROUP, VERSION } from './schema.ts';

type JsonSchema = Record<string, unknown>;

/** A schema as a CRD holds it. */
export interface Structure {
  type?: string;
  description?: string;
  properties?: Record<string, Structure>;
  required?: string[];
  additionalProperties?: Structure;
  items?: Structure;
  enum?: string[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  maxProperties?: number;
  'x-kubernetes-int-or-string'?: true;
  'x-kubernetes-preserve-unknown-fields'?: true;
  'x-kubernetes-validations'?: CelRule[];
}

const SCALE = {
  specReplicasPath: '.spec.replicas',
  statusReplicasPath: '.status.replicas',
  labelSelectorPath: '.status.selector',
};

/** Rewrites what zod emits into the structural subset that Kubernetes accepts, or throws. */
function structural(schema: JsonSchema, path: string): JsonSchema {
  const { anyOf, properties, additionalProperties, items, propertyNames: _, ...result } = schema;
  if (anyOf !== undefined) return { ...result, ...intOrString(anyOf as JsonSchema[], path) };
  if (result.type === undefined) return { ...result, 'x-kubernetes-preserve-unknown-fields': true };
  if (result.maximum === Number.MAX_SAFE_INTEGER) {
    result.format = 'int64';
    delete result.maximum;
  }
  if (result.minimum === Number.MIN_SAFE_INTEGER) delete result.minimum;
  if (items !== undefined) result.items = structural(items as JsonSchema, `${path}[]`);
  if (properties !== undefined) {
    const fields = Object.entries(properties as Record<string, JsonSchema>);
    if (fields.length > 0) {
      result.properties = Object.fromEntries(
        fields.map(([name, field]) => [name, structural(field, `${path}.${name}`)]),
      );
    }
    if (additionalProperties !== undefined) result['x-kubernetes-preserve-unknown-fields'] = true;
  } else if (additionalProperties !== undefined) {
    result.additionalProperties = structural(additionalProperties as JsonSchema, `${path}.*`);
  }
  return result;
}

function intOrString([first, second, ...more]: JsonSchema[], path: string): JsonSchema {
  if (first?.type !== 'integer' || second?.type !== 'string' || more.length > 0) {
    throw new Error(`${path}: a CRD can express no union but integer-or-string`);
  }
  return { 'x-kubernetes-int-or-string': true, minimum: first.minimum, maxLength: second.maxLength };
}

export function structureOf(schema: z.ZodType, path: string): Structure {
  return structural(z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' }), path);
}

export function crdOf(resource: Resource): KubeObject & { spec: object } {
  const { kind, plural, namespaced } = resource.kind;
  const { status, rules } = resource;
  const openAPIV3Schema = {
    type: 'object',
    description: resource.description,
    required: ['spec'],
    ...(rules.length > 0 && { 'x-kubernetes-validations': rules }),
    properties: {
      spec: structureOf(resource.spec, `${kind}.spec`),
      // Without this default, a GitOps tool would take an object that no operator has seen for one that is done.
      ...(status && { status: { ...structureOf(status, `${kind}.status`), default: { observedGeneration: -1 } } }),
    },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, plural, singular: kind.toLowerCase(), shortNames: [resource.shortName], categories: ['baton'] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          ...(status && { subresources: { status: {}, ...(resource.scales && { scale: SCALE }) } }),
          additionalPrinterColumns: resource.columns,
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
}
