import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import type { Route } from '../../kube/https-transport.ts';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { credentialsOf, inlineOrFile } from './credentials.ts';
import type { Profile } from './load.ts';
import { bareHost, poolsThrough, proxyFromEnvironment } from './proxy.ts';

export function serverOf({ cluster, user }: Profile): URL {
  const { server } = cluster;
  const speaksOfTls = Object.entries({ ...cluster, ...user }).some(
    ([field, value]) => value && /certificate|tls-verify/.test(field),
  );
  const address = server.includes('://') ? server : `${speaksOfTls ? 'https' : 'http'}://${server}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new CliError(`the kubeconfig's server "${server}" is no URL: write one such as https://example.com:6443`);
}

export async function routeTo(profile: Profile, flags: ApiFlags): Promise<Route> {
  const { cluster } = profile;
  const server = serverOf(profile);
  const isTls = server.protocol === 'https:';
  const ca = inlineOrFile(
    'certificate authority',
    cluster['certificate-authority-data'],
    cluster['certificate-authority'],
  );
  // Like kubectl, it sends no credential in the clear.
  const credentials = credentialsOf(isTls ? profile : { cluster, user: {} }, ca, flags);
  const proxy = cluster['proxy-url'] || proxyFromEnvironment(server, process.env);
  const name = cluster['tls-server-name'] || bareHost(server);
  return {
    newPool: proxy ? await poolsThrough(proxy) : (options) => new (isTls ? HttpsAgent : HttpAgent)(options),
    options: () => ({
      protocol: server.protocol,
      host: bareHost(server),
      port: server.port || (isTls ? 443 : 80),
      path: server.pathname.replace(/\/+$/, ''),
      ca,
      rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
      // TLS forbids an address as the server's name, but a certificate may be for one.
      servername: isIP(name) ? '' : name,
      checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
      ...credentials(),
    }),
  };
}
