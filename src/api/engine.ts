import { z } from 'zod';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { offeredContents } from './contents.ts';
import { driving, drivingRules, IS_STATELESS } from './drivers.ts';
import type { CelRule, Resource } from './schema.ts';
import { ageColumn, API_VERSION, atMost, checked, enginePort, text } from './schema.ts';

export const MAX_COMPONENTS = 8;

export const componentNames: CelRule = {
  rule: "self.all(name, name.matches('^[a-z][a-z0-9]{0,13}$'))",
  message: "a component's name is a letter and up to 13 more letters or digits, with no '-'",
};

export const version = text(32).regex(/^[0-9]+(\.[0-9]+){0,3}$/);

const parameter = z.object({
  type: z.enum(['integer', 'number', 'boolean', 'string']),
  restart: z.boolean().optional().describe('A change takes effect only at a restart.'),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  values: z.array(text(63)).max(64).optional().describe('The only values allowed.'),
  pattern: text(256).optional().describe('A regular expression that the whole value must match.'),
  example: text(128).optional().describe('Shown when a value is refused.'),
});
export type Parameter = z.infer<typeof parameter>;

/** How a component runs. A Cluster pins a copy, so that editing the Engine restarts nothing. */
export const runtime = z.object({
  ...driving,
  dependsOn: text(14)
    .optional()
    .describe('For a stateless component: the one that it needs. It then runs only where a Cluster lists it.'),
  command: z.array(text(16_384)).min(1).max(64).describe("The engine's command, which the agent runs."),
  env: z
    .array(z.object({ name: text(253), value: text(4096) }))
    .max(64)
    .optional(),
  port: enginePort,
  user: z.int32().min(1).describe('The uid and gid that the image runs the engine as.'),
  sizedAtStart: z
    .array(z.enum(['cpu', 'memory']))
    .max(2)
    .optional()
    .describe('What the engine measures only when it starts, as a JVM does. A change of these restarts the members.'),
  application: z
    .object({ type: text(63), scheme: text(32), username: text(63), database: text(63).optional() })
    .optional()
    .describe("What the application's Secret holds beside the password and the address."),
});
export type Runtime = z.infer<typeof runtime>;

const component = z.object({
  ...runtime.shape,
  parameters: atMost(1024, z.record(z.string(), parameter))
    .optional()
    .describe('The parameters that a Cluster may set.'),
  ...offeredContents.shape,
  client: z
    .array(text(4096))
    .min(1)
    .max(64)
    .optional()
    .describe("The engine's own client, which `baton connect` runs in the engine container."),
});
export type EngineComponent = z.infer<typeof component>;

const dependentIsStateless: CelRule = {
  rule: `${IS_STATELESS} || !has(self.dependsOn)`,
  message: 'only a stateless component can depend on another: remove dependsOn',
};

const spec = z.object({
  defaultVersion: version.describe('What a Cluster gets when it names no version.'),
  versions: z
    .array(z.object({ version, image: text(512).min(1) }))
    .min(1)
    .max(128),
  identityAnnotations: atMost(16, z.record(z.string(), text(2048)))
    .optional()
    .describe(
      "The annotations that a Cluster's identity may have. In a value, * is any text, beside $(NAMESPACE) and $(CLUSTER).",
    ),
  components: checked(
    atMost(MAX_COMPONENTS, z.record(z.string(), checked(component, ...drivingRules, dependentIsStateless))),
    componentNames,
    {
      rule: `self.all(a, [self[a]].all(c, !has(c.dependsOn) || (c.dependsOn in self && [self[c.dependsOn]].all(p, !${IS_STATELESS.replaceAll('self.', 'p.')}))))`,
      message: 'dependsOn must name another component of this Engine, which is not stateless',
    },
    {
      rule: 'size(self.filter(a, [self[a]].all(c, has(c.dependsOn)))) <= 1',
      message: 'only one component may have dependsOn',
    },
    {
      rule: 'size(self) > 0',
      message: 'declare at least one component',
    },
  ),
});

export interface Engine extends KubeObject {
  spec: z.infer<typeof spec>;
}

export const engines: Kind<Engine> = { apiVersion: API_VERSION, kind: 'Engine', plural: 'engines', namespaced: false };

export const engineResource: Resource = {
  kind: engines,
  shortName: 'ben',
  description: 'How to run one kind of system. An Engine is code: let only admins write one.',
  spec,
  rules: [],
  columns: [
    { name: 'Default version', type: 'string', jsonPath: '.spec.defaultVersion' },
    { name: 'Driver', type: 'string', jsonPath: '.spec.components.*.driver' },
    { name: 'Port', type: 'integer', jsonPath: '.spec.components.*.port' },
    ageColumn,
  ],
};
