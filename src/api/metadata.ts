/** What a user may put on pods and Services. */
import { z } from 'zod';
import { LABEL } from './names.ts';
import type { CelRule } from './schema.ts';
import { atMost, checked, text } from './schema.ts';

/** CEL's own `format.qualifiedName` needs Kubernetes 1.32. A prefix's total length is left to the API server. */
const QUALIFIED_NAME =
  '^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$';

/** The API server would refuse a bad one only when a pod is created, and by then its predecessor is gone. */
const keyed = (value: z.ZodString, ...rules: CelRule[]): z.ZodRecord<z.ZodString, z.ZodString> =>
  checked(
    atMost(64, z.record(z.string(), value)),
    {
      rule: `self.all(key, key.matches('${QUALIFIED_NAME}'))`,
      message: 'a key is not a valid name: write one such as team or example.com/team',
    },
    ...rules,
  );

const labelValue = text(63).regex(/^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$/);

export const labels = keyed(labelValue);
export const annotations = keyed(z.string());

const notBatons: CelRule = {
  rule: "self.all(key, !key.startsWith('baton.dev/') && !key.contains('.baton.dev/'))",
  message: "keys under baton.dev are Baton's own: choose another prefix",
};

const notStandard: CelRule = {
  rule: `self.all(key, !(key in ${JSON.stringify([LABEL.name, LABEL.instance, LABEL.appComponent, LABEL.managedBy])}))`,
  message: 'Baton sets app.kubernetes.io/name, instance, component and managed-by itself: remove that label',
};

/** These would get round the Engine's security context, and a running pod cannot take them. */
const notConfining: CelRule = {
  rule: "self.all(key, !key.contains('.security.beta.kubernetes.io/') && !key.contains('.security.alpha.kubernetes.io/'))",
  message: "AppArmor and seccomp profiles are not a Cluster's to set: remove that annotation",
};

export const podMetadata = z
  .object({
    labels: keyed(labelValue, notBatons, notStandard).optional(),
    annotations: keyed(z.string(), notBatons, notConfining).optional(),
  })
  .describe('For every pod. Changed in place, without a restart.');

export const serviceType = z.enum(['ClusterIP', 'NodePort', 'LoadBalancer']);

export const mainService = z
  .object({
    type: serviceType.optional().describe('The default is ClusterIP.'),
    annotations: keyed(z.string(), notBatons).optional(),
  })
  .describe('For the Service that takes writes. The read Service gets neither, so the two never claim one address.');
