/** An S3 client for one place, and its failures in words that are fit for status. */
import { Agent as HttpsAgent } from 'node:https';
import { rootCertificates } from 'node:tls';
import type { S3ClientConfig } from '@aws-sdk/client-s3';
import { S3Client } from '@aws-sdk/client-s3';
import { fromHttp } from '@aws-sdk/credential-provider-http';
import { fromTokenFile } from '@aws-sdk/credential-provider-web-identity';
import type { S3 } from '../api/repository.ts';
import { urlOf } from '../api/repository.ts';
import { messageOf } from '../base/logger.ts';
import type { Place } from '../protocol/backups.ts';

const DEFAULT_REGION = 'us-east-1';
const TIMEOUTS = { connectionTimeout: 5000, socketTimeout: 30_000 };
const ATTEMPTS = 4;

// Otherwise the library announces, at length, which versions of Node its later releases will drop.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

/** The library's own chain would end at the node's identity, which no tenant is to have. */
function podIdentity(region: string): S3ClientConfig['credentials'] {
  const { env } = process;
  if (env.AWS_WEB_IDENTITY_TOKEN_FILE) return fromTokenFile({ clientConfig: { region, requestHandler: TIMEOUTS } });
  if (env.AWS_CONTAINER_CREDENTIALS_FULL_URI) return fromHttp();
  throw new Error('there are no keys, and the pod was given no cloud identity: name a Secret in secretName');
}

export function clientFor({ s3, keys, authority }: Place): S3Client {
  const region = s3.region || DEFAULT_REGION;
  const ca = authority === undefined ? undefined : [...rootCertificates, authority];
  return new S3Client({
    region,
    endpoint: s3.endpoint || undefined,
    forcePathStyle: (s3.addressing ?? (s3.endpoint ? 'Path' : 'VirtualHost')) === 'Path',
    followRegionRedirects: !s3.endpoint,
    // The library writes to what it is given.
    credentials: keys ? { ...keys } : podIdentity(region),
    // Many servers lack the newer checksums. Every body's SHA-256 is signed all the same.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    expectContinueHeader: false,
    maxAttempts: ATTEMPTS,
    defaultsMode: 'legacy',
    requestHandler: { ...TIMEOUTS, httpsAgent: new HttpsAgent({ keepAlive: true, ca }) },
  });
}

export const statusOf = (error: unknown): number | undefined =>
  (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;

const WRONG_KEYS = ['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'InvalidToken', 'ExpiredToken'];

/** It quotes no body, since the endpoint is a tenant's choice, and reads the same each time for the same fault. */
export function explained(error: unknown, s3: S3, what: string): Error {
  const server = s3.endpoint || 'Amazon S3';
  const { name, code } = error as NodeJS.ErrnoException;
  const status = statusOf(error);
  const why = (): string => {
    if (WRONG_KEYS.includes(name)) return `${server} refuses the credentials (${name}): correct them`;
    if (name === 'NoSuchBucket') return `${server} has no bucket ${s3.bucket}: create it, or correct its name`;
    if (status === 403) return `${server} denies it (${name}): grant these credentials access to ${urlOf(s3)}`;
    if (status !== undefined) return `${server} answered ${status}${/^\w{1,64}$/.test(name) ? ` (${name})` : ''}`;
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code ?? ''))
      return `the certificate of ${server} is not accepted (${code}): put its authority into the Secret, as ca.crt`;
    if (code !== undefined || name === 'TimeoutError') return `${server} cannot be reached (${code ?? 'timed out'})`;
    return messageOf(error).split('\n')[0]?.slice(0, 200) ?? '';
  };
  return new Error(`cannot ${what}: ${why()}`, { cause: error });
}
