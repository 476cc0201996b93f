/** The chart's values, from which its schema is generated. */
import { z } from 'zod';
import { extensionNames } from '../api/contents.ts';
import { version } from '../api/engine.ts';
import { reference } from '../api/schema.ts';

const lifetime = z.string().regex(/^([1-9][0-9]{0,4}[mhd]|([6-9][0-9]|[1-9][0-9]{2,4})s)$/);
const imageName = z.string().regex(/^([a-z0-9][-\w.:@]*(\/[-\w.:@]+)*)?$/);
const repository = z.string().regex(/^(([a-z0-9][-\w.]*(:[0-9]+)?\/)?[a-z0-9][-\w.]*(\/[-\w.]+)*)?$/);
/** No number, since YAML reads 1.0 as 1. */
const tag = z.string().regex(/^(\w[-\w.]*(@sha256:[0-9a-f]{64})?)?$/);
const anyObject = z.looseObject({});

const engine = z.strictObject({
  from: reference.optional(),
  defaultVersion: version.optional(),
  versions: z.array(z.strictObject({ version, image: imageName.min(1) })).optional(),
  extensions: extensionNames.optional(),
  identityAnnotations: z.record(z.string(), z.string()).optional(),
});

export const chartValues = z.strictObject({
  image: z.strictObject({ repository, tag }),
  registry: imageName,
  pullSecrets: z.array(reference).max(16),
  watchNamespaces: z.array(reference).max(200),
  shared: z.boolean(),
  engines: z.record(reference, engine),
  certificates: z.strictObject({ lifetime, authorityLifetime: lifetime, clusterDomain: reference }).partial(),
  assignedUsers: z.boolean(),
  maxConcurrentRollouts: z.int32().min(1).max(999_999),
  monitoring: z
    .strictObject({
      podMonitors: z.boolean(),
      alerts: z.boolean(),
      grafanaDashboard: z.boolean(),
      labels: z.record(z.string(), z.string()),
      docsUrl: z.string().regex(/^(https?:\/\/[^\s{}#]+)?$/),
    })
    .partial(),
  replicas: z.int32().min(0),
  resources: z.strictObject({ requests: anyObject, limits: anyObject }).partial(),
  scheduling: z
    .strictObject({
      nodeSelector: anyObject,
      affinity: anyObject,
      tolerations: z.array(anyObject),
      priorityClassName: reference,
    })
    .partial(),
  /** Helm adds it where this chart is part of another. */
  global: anyObject.optional(),
});
