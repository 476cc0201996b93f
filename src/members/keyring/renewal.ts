import { NOT_FROM_GIT } from '../../api/gitops.ts';
import type { MemberSet } from '../../api/member-set.ts';
import { ANNOTATION, keyringName } from '../../api/names.ts';
import { encodeFields, fieldOf } from '../../control/secrets.ts';
import type { Secret } from '../../kube/objects.ts';
import { KEYRING_FILE, MEMBER_IDENTITY, OPERATOR_IDENTITY } from '../../protocol/pod-layout.ts';
import { retainedMetadata } from '../labels.ts';
import type { KeyPair, Term, Terms } from './contents.ts';
import { digestOfFields, KEYRING_FORMAT, PRIVATE_FIELD, readingOf } from './contents.ts';
import { memberHostsOf } from './hosts.ts';
import type { Renewal } from './plan.ts';
import { sourceOf } from './plan.ts';

/** Without a signer it is for an authority. */
export interface CertificateRequest extends Term {
  name: string;
  signer?: KeyPair;
  /** Set for a server. */
  hosts?: string[];
  isClient?: boolean;
}

export interface Issuer {
  issue(request: CertificateRequest): Promise<KeyPair>;
  newSecret(): string;
  lifetimeMs: number;
  authorityLifetimeMs: number;
  clusterDomain: string;
}

interface Authorities {
  signer: KeyPair;
  /** A predecessor has no key. */
  other: KeyPair | undefined;
  terms: Pick<Terms, 'signer' | 'successor' | 'predecessor'>;
}

const pairIn = (keyring: Secret | undefined, certificate: string, key: string): KeyPair => ({
  certificate: fieldOf(keyring, certificate) ?? '',
  key: fieldOf(keyring, key) ?? '',
});

async function authoritiesOf(
  keyring: Secret | undefined,
  renewal: Renewal,
  issuer: Issuer,
  now: number,
): Promise<Authorities> {
  const terms = keyring && readingOf(keyring).terms;
  // A successor must outlast its signer, also when that was issued for a far longer life.
  const earliestEnd = (terms?.signer.until ?? now) + issuer.authorityLifetimeMs / 2;
  const term = { from: now, until: Math.max(now + issuer.authorityLifetimeMs, earliestEnd) };
  const issue = (): Promise<KeyPair> => issuer.issue({ name: `baton-authority-${now}`, ...term });
  if (!terms) return { signer: await issue(), other: undefined, terms: { signer: term } };
  const signerField = keyring.data?.[PRIVATE_FIELD.signer] ? PRIVATE_FIELD.signer : KEYRING_FILE.authority;
  const signer = pairIn(keyring, signerField, PRIVATE_FIELD.signerKey);
  const other = pairIn(keyring, PRIVATE_FIELD.other, PRIVATE_FIELD.otherKey);
  const { successor, predecessor } = terms;
  if (renewal.addsSuccessor) return { signer, other: await issue(), terms: { signer: terms.signer, successor: term } };
  if (renewal.changesSigner && successor)
    return { signer: other, other: { ...signer, key: '' }, terms: { signer: successor, predecessor: terms.signer } };
  if (successor || (predecessor && now < predecessor.until))
    return { signer, other, terms: { signer: terms.signer, successor, predecessor } };
  return { signer, other: undefined, terms: { signer: terms.signer } };
}

/** The keyring as it is to be stored. One in format 1 keeps the key that its members derive their secrets from. */
export async function renewed(
  set: MemberSet,
  keyring: Secret | undefined,
  renewal: Renewal,
  issuer: Issuer,
  date: Date,
): Promise<Secret> {
  const now = date.getTime();
  const before = keyring && readingOf(keyring);
  const { signer, other, terms: ofAuthorities } = await authoritiesOf(keyring, renewal, issuer, now);
  const term = { from: now, until: now + issuer.lifetimeMs };
  const issue = (request: Omit<CertificateRequest, keyof Term>): Promise<KeyPair> =>
    issuer.issue({ ...request, signer, ...term });
  const [member, operator] = renewal.renewsMember
    ? await Promise.all([
        issue({ name: MEMBER_IDENTITY, hosts: memberHostsOf(set), isClient: true }),
        issue({ name: OPERATOR_IDENTITY, isClient: true }),
      ])
    : [
        pairIn(keyring, KEYRING_FILE.certificate, KEYRING_FILE.key),
        pairIn(keyring, PRIVATE_FIELD.operator, PRIVATE_FIELD.operatorKey),
      ];

  const wanted = renewal.serving;
  const serving = Array.isArray(wanted)
    ? { ...(await issue({ name: set.metadata.name, hosts: wanted })), ...term, authorities: '' }
    : wanted;
  const { certificate, key } = serving ?? pairIn(keyring, KEYRING_FILE.servingCertificate, KEYRING_FILE.servingKey);
  const offered = serving?.authorities ?? fieldOf(keyring, PRIVATE_FIELD.offered) ?? '';
  const terms: Terms = {
    ...ofAuthorities,
    member: renewal.renewsMember ? term : (before?.terms?.member ?? term),
    serving:
      wanted && serving
        ? { from: serving.from, until: serving.until, source: sourceOf(wanted), isOffered: !Array.isArray(wanted) }
        : before?.terms?.serving,
  };
  const trusted = signer.certificate + (other?.certificate ?? '');
  const metadata = keyring?.metadata ?? retainedMetadata(set, keyringName(set.metadata.name));
  const data = encodeFields({
    [KEYRING_FILE.authority]: trusted,
    [KEYRING_FILE.certificate]: member.certificate,
    [KEYRING_FILE.key]: member.key,
    [KEYRING_FILE.servingAuthority]: offered + trusted,
    [KEYRING_FILE.servingCertificate]: certificate,
    [KEYRING_FILE.servingKey]: key,
    [KEYRING_FILE.secret]:
      fieldOf(keyring, KEYRING_FILE.secret) ?? fieldOf(keyring, KEYRING_FILE.key) ?? issuer.newSecret(),
    // From the time, so that a keyring that is made anew counts as newer too.
    [KEYRING_FILE.serial]: String(Math.max(now, (before?.serial ?? 0) + 1)),
    [PRIVATE_FIELD.signer]: signer.certificate,
    [PRIVATE_FIELD.signerKey]: signer.key,
    [PRIVATE_FIELD.other]: other?.certificate ?? '',
    [PRIVATE_FIELD.otherKey]: other?.key ?? '',
    [PRIVATE_FIELD.operator]: operator.certificate,
    [PRIVATE_FIELD.operatorKey]: operator.key,
    [PRIVATE_FIELD.offered]: offered,
    [PRIVATE_FIELD.terms]: JSON.stringify(terms),
  });
  const own = { [ANNOTATION.format]: KEYRING_FORMAT, [ANNOTATION.digest]: digestOfFields(data) };
  const annotations = { ...metadata.annotations, ...NOT_FROM_GIT, ...own };
  return { apiVersion: 'v1', kind: 'Secret', metadata: { ...metadata, annotations }, data };
}
