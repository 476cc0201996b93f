// The certificate library needs this loaded first.
import 'reflect-metadata';
import { createPrivateKey, KeyObject, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import type { KeyPair } from '../members/keyring/contents.ts';
import type { CertificateRequest } from '../members/keyring/renewal.ts';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
/** A node's clock may be behind the operator's. */
const BACKDATED_MS = 3_600_000;

function extensionsOf({ signer, hosts, isClient }: CertificateRequest): x509.Extension[] {
  if (!signer)
    return [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ];
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  return [
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
    new x509.ExtendedKeyUsageExtension([...(hosts ? [serverAuth] : []), ...(isClient ? [clientAuth] : [])]),
    ...(hosts ? [new x509.SubjectAlternativeNameExtension(hosts.map((value) => ({ type: 'dns', value })))] : []),
  ];
}

function signingKeyOf({ key }: KeyPair): Promise<webcrypto.CryptoKey> {
  const der = createPrivateKey(key).export({ type: 'pkcs8', format: 'der' });
  return webcrypto.subtle.importKey('pkcs8', der, ALGORITHM, false, ['sign']);
}

/** Each certificate gets a new key. */
export async function issueCertificate(request: CertificateRequest): Promise<KeyPair> {
  const { name, from, until, signer } = request;
  const { publicKey, privateKey } = await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const authority = signer && new x509.X509Certificate(signer.certificate);
  const subject = [{ CN: [name] }];
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: authority?.subjectName ?? subject,
    notBefore: new Date(from - BACKDATED_MS),
    notAfter: new Date(until),
    signingAlgorithm: ALGORITHM,
    publicKey,
    signingKey: signer ? await signingKeyOf(signer) : privateKey,
    extensions: [
      ...extensionsOf(request),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      await x509.AuthorityKeyIdentifierExtension.create(authority?.publicKey ?? publicKey),
    ],
  });
  const key = KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { certificate: `${certificate.toString('pem')}\n`, key };
}
