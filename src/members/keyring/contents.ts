/** What a keyring Secret holds. Each set has an authority of its own, so nothing that one set holds opens another. */
import { z } from 'zod';
import { ANNOTATION } from '../../api/names.ts';
import { digestOf, parseJson } from '../../base/json.ts';
import { fieldOf } from '../../control/secrets.ts';
import type { Secret } from '../../kube/objects.ts';
import { KEYRING_FILE } from '../../protocol/pod-layout.ts';

export const KEYRING_FORMAT = '2';

/** What no pod may have. */
export const PRIVATE_FIELD = {
  signer: 'signer.crt',
  signerKey: 'ca.key',
  /** The signer's successor, or without a key its predecessor. */
  other: 'other.crt',
  otherKey: 'other.key',
  operator: 'operator.crt',
  operatorKey: 'operator.key',
  /** The authorities that came with a user's certificate. */
  offered: 'offered-ca.crt',
  terms: 'terms.json',
} as const;

/** In PEM. */
export interface KeyPair {
  certificate: string;
  key: string;
}

/** In milliseconds since 1970. */
const term = z.object({ from: z.number(), until: z.number() });
export type Term = z.infer<typeof term>;

const terms = z.object({
  signer: term,
  successor: term.optional(),
  predecessor: term.optional(),
  /** Of the members' certificate, and the operator's. */
  member: term,
  /** `source` is a digest of its hosts, or of the user's certificate. */
  serving: term.extend({ source: z.string(), isOffered: z.boolean() }).optional(),
});
export type Terms = z.infer<typeof terms>;

const FORMAT_1_LIFETIME_MS = 3650 * 86_400_000;

function readTerms(keyring: Secret): Terms | undefined {
  const stored = fieldOf(keyring, PRIVATE_FIELD.terms);
  if (stored !== undefined) return parseJson(terms, stored);
  const from = Date.parse(keyring.metadata.creationTimestamp ?? '');
  const whole = { from, until: from + FORMAT_1_LIFETIME_MS };
  return fieldOf(keyring, PRIVATE_FIELD.signerKey) === undefined ? undefined : { signer: whole, member: whole };
}

const verdicts = new WeakMap<Secret, boolean>();

/** Whether it is a keyring, and as Baton wrote it. */
export function isWholeKeyring(keyring: Secret): boolean {
  const digest = keyring.metadata.annotations?.[ANNOTATION.digest];
  if (!verdicts.has(keyring))
    verdicts.set(
      keyring,
      (digest === undefined || digest === digestOfFields(keyring.data)) && readingOf(keyring).terms !== undefined,
    );
  return verdicts.get(keyring) === true;
}

const OWN_FIELDS = [...Object.values(KEYRING_FILE), ...Object.values(PRIVATE_FIELD)];

/** An empty field may not survive a backup. */
export const digestOfFields = (data: Secret['data'] = {}): string =>
  digestOf(OWN_FIELDS.map((field) => data[field] ?? ''));

export interface OperatorCredentials extends KeyPair {
  authority: string;
}

export interface Reading {
  /** Unset if the Secret is damaged. */
  terms: Terms | undefined;
  serial: number;
  credentials: OperatorCredentials;
}

const readings = new WeakMap<Secret, Reading>();

/** The same object for the same Secret, so that a set's links share one TLS context. */
export function readingOf(keyring: Secret): Reading {
  const field = (key: string): string => fieldOf(keyring, key) ?? '';
  const reading = readings.get(keyring) ?? {
    terms: readTerms(keyring),
    serial: Number(field(KEYRING_FILE.serial)) || 0,
    credentials: {
      authority: field(KEYRING_FILE.authority),
      certificate: field(PRIVATE_FIELD.operator),
      key: field(PRIVATE_FIELD.operatorKey),
    },
  };
  readings.set(keyring, reading);
  return reading;
}

export const podFilesOf = (keyring: Secret): Record<string, string> =>
  Object.fromEntries(Object.values(KEYRING_FILE).map((file) => [file, fieldOf(keyring, file) ?? '']));
