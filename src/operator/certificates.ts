// The certificate library needs this loaded first.
import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import type { KeyPair, Keyring } from '../members/keyring.ts';
import { MEMBER_IDENTITY, OPERATOR_IDENTITY } from '../protocol/pod-layout.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const AUTHORITY = 'CN=baton-authority';
const HOUR_MS = 3_600_000;
const LIFETIME_MS = 10 * 365 * 24 * HOUR_MS;

const newKeys = (): Promise<webcrypto.CryptoKeyPair> =>
  webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

async function certify(
  subject: string,
  keys: webcrypto.CryptoKeyPair,
  signer: webcrypto.CryptoKeyPair,
  extensions: x509.Extension[],
): Promise<KeyPair> {
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: AUTHORITY,
    // A node's clock may be behind the operator's.
    notBefore: new Date(Date.now() - HOUR_MS),
    notAfter: new Date(Date.now() + LIFETIME_MS),
    signingAlgorithm: ALGORITHM,
    publicKey: keys.publicKey,
    signingKey: signer.privateKey,
    extensions: [
      ...extensions,
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(signer.publicKey),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { certificate: `${certificate.toString('pem')}\n`, key };
}

/** Drivers derive secrets that members share from the member key. So a renewal has to keep that key. */
export async function issueKeyring(memberHosts: string[]): Promise<Keyring> {
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  const signer = await newKeys();
  const signs = new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true);
  return {
    authority: await certify(AUTHORITY, signer, signer, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    member: await certify(`CN=${MEMBER_IDENTITY}`, await newKeys(), signer, [
      signs,
      new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth]),
      new x509.SubjectAlternativeNameExtension(memberHosts.map((value) => ({ type: 'dns', value }))),
    ]),
    operator: await certify(`CN=${OPERATOR_IDENTITY}`, await newKeys(), signer, [
      signs,
      new x509.ExtendedKeyUsageExtension([clientAuth]),
    ]),
  };
}
