/** The clients that a NetworkPolicy lets in. Kubernetes drops a misspelt field, and an empty selector admits everyone. */
import { z } from 'zod';
import type { Cluster } from '../api/cluster.ts';
import type { NetworkPeer } from '../kube/objects.ts';

const only = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no field ${issue.keys.join(' or ')}. Write ${Object.keys(shape).join(' or ')}`
        : undefined,
  });

/** The API server does not store what is empty, and what is sent has to equal what is stored. */
const unlessEmpty = <T extends object>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.optional().transform((value) => (value && Object.keys(value).length > 0 ? value : undefined));

const requirement = only({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: unlessEmpty(z.array(z.string())),
});
const selector = only({
  matchLabels: unlessEmpty(z.record(z.string(), z.string())),
  matchExpressions: unlessEmpty(z.array(requirement)),
});
const cidr = z.union([z.cidrv4(), z.cidrv6()], 'write a range of addresses, such as 10.0.0.0/8');

const peers = z.array(
  only({
    podSelector: selector.optional(),
    namespaceSelector: selector.optional(),
    ipBlock: only({ cidr, except: unlessEmpty(z.array(cidr)) }).optional(),
  }).refine(
    ({ podSelector, namespaceSelector, ipBlock }) => Boolean(podSelector ?? namespaceSelector) !== Boolean(ipBlock),
    'write either selectors or an ipBlock',
  ),
);

export function peersOf({ spec }: Cluster): { from?: NetworkPeer[]; faults: string[] } {
  const { data, error } = peers.safeParse(spec.networkPolicy?.from ?? []);
  const faults = (error?.issues ?? []).map(
    ({ path, message }) => `spec.networkPolicy.from${z.core.toDotPath(path)}: ${message}.`,
  );
  return { from: data as NetworkPeer[] | undefined, faults };
}
