import { spawnSync } from 'node:child_process';
import type { OutgoingHttpHeaders } from 'node:http';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { kubectlFlags } from '../kubectl.ts';
import { runPlugin } from './exec-plugin.ts';
import type { Credential } from './exec-plugin.ts';
import { loadProfile, readNamed } from './load.ts';
import type { Profile } from './load.ts';

export function inlineOrFile(what: string, data: string | undefined, path: string | undefined): Buffer | undefined {
  if (data) return Buffer.from(data, 'base64');
  return path ? readNamed(what, path) : undefined;
}

/** Gives what proves who the user is, and renews it once it has expired. */
export function credentialsOf(
  { cluster, user }: Profile,
  ca: Buffer | undefined,
  flags: ApiFlags,
): () => Pick<Credential, 'cert' | 'key'> & { headers: OutgoingHttpHeaders } {
  const cert = inlineOrFile('client certificate', user['client-certificate-data'], user['client-certificate']);
  const key = inlineOrFile('client key', user['client-key-data'], user['client-key']);
  const basic = user.username && `Basic ${Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64')}`;
  const obtain = (): Credential => {
    if (user.tokenFile) return { token: readNamed('token file', user.tokenFile).toString().trim(), expiresAt: 0 };
    if (user.token || basic) return { token: user.token };
    if (user['auth-provider']) return providedToken(flags);
    return user.exec && !cert ? runPlugin(user.exec, cluster, ca) : {};
  };
  let held = obtain();
  return () => {
    if ((held.expiresAt ?? Infinity) <= Date.now()) held = obtain();
    const authorization = held.token ? `Bearer ${held.token}` : basic;
    const headers = { ...(authorization && { authorization }), ...impersonation(user, flags) };
    return { cert: held.cert ?? cert, key: held.key ?? key, headers };
  };
}

function impersonation(user: Profile['user'], flags: ApiFlags): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers = [
    ['impersonate-user', flags.as ?? user.as],
    ['impersonate-uid', user['as-uid']],
    ['impersonate-group', flags.asGroup ?? user['as-groups']],
    ...extras.map(([name, values]) => [`impersonate-extra-${encodeURIComponent(name)}`, values] as const),
  ] as const;
  return Object.fromEntries(headers.filter(([, value]) => value?.length));
}

/** An `oidc` token lives in the kubeconfig. kubectl renews it there on any call, under its own lock. */
function providedToken(flags: ApiFlags): Credential {
  const stored = (): Credential | undefined => {
    const token = loadProfile(flags, process.env).user['auth-provider']?.config?.['id-token'];
    const claims = Buffer.from(token?.split('.')[1] ?? '', 'base64url').toString();
    const expiresAt = Number(/"exp"\s*:\s*(\d+)/.exec(claims)?.[1]) * 1000;
    return expiresAt > Date.now() ? { token, expiresAt } : undefined;
  };
  const current = stored();
  if (current) return current;
  spawnSync('kubectl', [...kubectlFlags(flags), 'get', '--raw=/version'], { stdio: 'ignore', timeout: 30_000 });
  const renewed = stored();
  if (renewed) return renewed;
  throw new CliError(
    "the kubeconfig's auth-provider has no valid id-token, and kubectl did not renew it: log in again",
  );
}
