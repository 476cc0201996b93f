/** What Kubernetes asks of every object's metadata, which no CRD states. */
import { z } from 'zod';

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = new RegExp(`^${LABEL}(\\.${LABEL})*$`);
const WORD = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const MAX_ANNOTATIONS_KIB = 256;

function isQualifiedName(key: string): boolean {
  const [name = '', prefix, ...more] = key.split('/').toReversed();
  const hasGoodPrefix = prefix === undefined || (prefix.length <= 253 && SUBDOMAIN.test(prefix));
  return more.length === 0 && hasGoodPrefix && WORD.test(name);
}

const BAD_KEY = 'not a valid key. Write one such as team or example.com/team.';
const BAD_NAME = "not a valid name. Use a-z, 0-9, '-' and '.', and begin and end with a letter or digit.";

const keyed = (value: z.ZodString, isKey: (key: string) => boolean): z.ZodRecord<z.ZodString, z.ZodString> =>
  z.record(z.string(), value).superRefine((entries, context) => {
    for (const key of Object.keys(entries))
      if (!isKey(key)) context.addIssue({ code: 'custom', path: [key], message: BAD_KEY });
  });

const labelValue = z
  .string()
  .refine(
    (value) => value === '' || WORD.test(value),
    "not a valid label. Use at most 63 letters, digits, '-', '_' and '.', and begin and end with a letter or digit.",
  );

const name = z.string().refine((value) => value.length <= 253 && SUBDOMAIN.test(value), BAD_NAME);

/** As `kubectl get -o yaml` prints them. */
const SERVERS_FIELDS = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'managedFields',
  'ownerReferences',
  'selfLink',
];

export const metadata = z.object({
  ...Object.fromEntries(SERVERS_FIELDS.map((field) => [field, z.unknown().optional()])),
  name,
  generateName: z.string().optional(),
  namespace: z
    .string()
    .refine(
      (value) => value === '' || (value.length <= 63 && SUBDOMAIN.test(value) && !value.includes('.')),
      "not a valid namespace. Use at most 63 of a-z, 0-9 and '-'.",
    )
    .optional(),
  labels: keyed(labelValue, isQualifiedName).optional(),
  annotations: keyed(z.string(), (key) => isQualifiedName(key.toLowerCase()))
    .refine(
      (all) => Buffer.byteLength(Object.entries(all).flat().join('')) <= MAX_ANNOTATIONS_KIB * 1024,
      `larger than ${MAX_ANNOTATIONS_KIB} KiB in all, which is Kubernetes' limit.`,
    )
    .optional(),
  finalizers: z.array(z.string()).optional(),
});
