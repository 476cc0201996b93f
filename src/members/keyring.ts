import type { MemberSet } from '../api/member-set.ts';
import { ANNOTATION, keyringName, memberHost, membersServiceName, readServiceName, serviceHost } from '../api/names.ts';
import { encodeFields, fieldOf, SECRET_FORMAT } from '../control/secrets.ts';
import type { Secret } from '../kube/objects.ts';
import { KEYRING_FILE } from '../protocol/pod-layout.ts';
import { retainedMetadata } from './labels.ts';

/** In PEM. */
export interface KeyPair {
  certificate: string;
  key: string;
}

/** Each set has an authority of its own, so nothing that one set holds opens another. */
export interface Keyring {
  authority: KeyPair;
  member: KeyPair;
  operator: KeyPair;
}

export type IssueKeyring = (memberHosts: string[]) => Promise<Keyring>;

export interface OperatorCredentials extends KeyPair {
  authority: string;
}

export async function newKeyring(set: MemberSet, issue: IssueKeyring): Promise<Secret> {
  const { name, namespace = '' } = set.metadata;
  const services = [name, readServiceName(name), membersServiceName(name)].flatMap((service) => [
    service,
    serviceHost(service, namespace),
  ]);
  const { authority, member, operator } = await issue([memberHost('*', name, namespace), ...services, 'localhost']);
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { ...retainedMetadata(set, keyringName(name)), annotations: { [ANNOTATION.format]: SECRET_FORMAT } },
    data: encodeFields({
      [KEYRING_FILE.authority]: authority.certificate,
      [KEYRING_FILE.certificate]: member.certificate,
      [KEYRING_FILE.key]: member.key,
      'ca.key': authority.key,
      'operator.crt': operator.certificate,
      'operator.key': operator.key,
    }),
  };
}

const known = new WeakMap<Secret, OperatorCredentials>();

/** The same object for the same Secret, so that a set's links share one TLS context. */
export function operatorCredentialsIn(keyring: Secret): OperatorCredentials {
  const field = (key: string): string => fieldOf(keyring, key) ?? '';
  const credentials = known.get(keyring) ?? {
    authority: field(KEYRING_FILE.authority),
    certificate: field('operator.crt'),
    key: field('operator.key'),
  };
  known.set(keyring, credentials);
  return credentials;
}
