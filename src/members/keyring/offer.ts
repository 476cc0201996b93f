/** A certificate of the user's own. It is vetted first, since an engine that cannot use it would not start again. */
import type { KeyObject } from 'node:crypto';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { digestOf } from '../../base/json.ts';
import { fieldOf, noWatchedSecret } from '../../control/secrets.ts';
import type { Secret } from '../../kube/objects.ts';
import type { Snapshot } from '../snapshot.ts';
import type { KeyPair, Term } from './contents.ts';
import { memberHostsOf } from './hosts.ts';

const MAX_KIB = 64;
const MIN_RSA_BITS = 2048;
const CURVES = ['prime256v1', 'secp384r1', 'secp521r1'];
const SERVER_AUTH = '1.3.6.1.5.5.7.3.1';

export interface Offer extends KeyPair, Term {
  authorities: string;
  digest: string;
}

interface Vetted extends Offer {
  leaf: X509Certificate;
  reachesItsRoot: boolean;
}

const certificatesIn = (pem: string): X509Certificate[] =>
  (pem.match(/-----BEGIN CERTIFICATE-----[^]+?-----END CERTIFICATE-----/g) ?? []).map(
    (one) => new X509Certificate(one),
  );

const isIssuedBy = (one: X509Certificate, issuer: X509Certificate): boolean =>
  one.checkIssued(issuer) && one.verify(issuer.publicKey);

/** The certificates from this one up to a root among the authorities, as OpenSSL demands. */
function pathOf(
  one: X509Certificate,
  sent: X509Certificate[],
  authorities: X509Certificate[],
): X509Certificate[] | undefined {
  if (isIssuedBy(one, one)) return authorities.some(({ raw }) => raw.equals(one.raw)) ? [one] : undefined;
  const issuer = [...authorities, ...sent].find((other) => other.ca && isIssuedBy(one, other));
  const others = (list: X509Certificate[]): X509Certificate[] => list.filter((other) => other !== one);
  const rest = issuer && pathOf(issuer, others(sent), others(authorities));
  return rest && [one, ...rest];
}

/** OpenSSL takes more kinds than the engines that are written in Go. */
function suitsEveryEngine({ asymmetricKeyType: type, asymmetricKeyDetails: details }: KeyObject): boolean {
  if (type === 'rsa') return (details?.modulusLength ?? 0) >= MIN_RSA_BITS;
  return type === 'ed25519' || CURVES.includes(details?.namedCurve ?? '');
}

function vet(secret: Secret): Vetted | string {
  const [certificate = '', key = '', given = ''] = ['tls.crt', 'tls.key', 'ca.crt'].map((name) =>
    fieldOf(secret, name),
  );
  if (certificate.length + key.length + given.length > MAX_KIB * 1024)
    return `holds over ${MAX_KIB} KiB. Shorten its ca.crt`;
  let sent: X509Certificate[];
  let authorities: X509Certificate[] = [];
  let privateKey: KeyObject | undefined;
  try {
    [sent, authorities] = [certificatesIn(certificate), certificatesIn(given)];
    createSecureContext({ cert: certificate });
    privateKey = createPrivateKey(key);
  } catch {
    sent = [];
  }
  const [leaf] = sent;
  if (!privateKey || !leaf)
    return 'needs a certificate in tls.crt, and its key in tls.key, in PEM and without a passphrase';
  if (!leaf.checkPrivateKey(privateKey))
    return 'has a tls.key that does not belong to the first certificate in tls.crt';
  if (!suitsEveryEngine(leaf.publicKey))
    return `has an unfit key. Use RSA with at least ${MIN_RSA_BITS} bits, P-256, P-384, P-521 or Ed25519`;
  if ((leaf.keyUsage as string[] | undefined)?.includes(SERVER_AUTH) === false)
    return 'has a certificate that is not for servers. Add the usage "server auth"';
  const path = pathOf(leaf, sent, authorities);
  // Written anew, so that nothing else that the Secret holds goes to the engine or the clients.
  const pem = (list: X509Certificate[]): string => list.map(String).join('');
  return {
    certificate: pem(sent),
    key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
    authorities: pem(authorities),
    digest: digestOf([certificate, key, given]),
    from: Math.max(...(path ?? [leaf]).map(({ validFrom }) => Date.parse(validFrom))),
    until: Math.min(...(path ?? [leaf]).map(({ validTo }) => Date.parse(validTo))),
    leaf,
    reachesItsRoot: path !== undefined,
  };
}

const verdicts = new WeakMap<Secret, Vetted | string>();

function objectionTo(
  { leaf, reachesItsRoot, from, until }: Vetted,
  { set, policy, date }: Snapshot,
): string | undefined {
  if (date.getTime() < from) return `has a certificate that is valid only from ${new Date(from).toISOString()}`;
  if (date.getTime() >= until) return `has a certificate that expired at ${new Date(until).toISOString()}. Renew it`;
  if (!policy.traits.tls?.isSeenByMembers) return undefined;
  const why = "since this engine's members check each other by it";
  const [wildcard] = memberHostsOf(set);
  if (leaf.checkHost(wildcard.replace('*', 'any'), { subject: 'never' }) === undefined)
    return `must also name ${wildcard}, ${why}`;
  return reachesItsRoot ? undefined : `needs its certificate's root in ca.crt, ${why}`;
}

/** Undefined if the spec names none. A string says why it cannot be used. */
export function offerOf(snapshot: Snapshot): Offer | string | undefined {
  const name = snapshot.set.spec.tls?.secretName;
  if (name === undefined) return undefined;
  const secret = snapshot.watchedSecret(name);
  if (!secret) return `spec.tls: ${noWatchedSecret(name)}`;
  const vetted = verdicts.get(secret) ?? vet(secret);
  verdicts.set(secret, vetted);
  const objection = typeof vetted === 'string' ? vetted : objectionTo(vetted, snapshot);
  return objection === undefined ? vetted : `spec.tls: the Secret ${name} ${objection}.`;
}
