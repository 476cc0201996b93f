import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';

const dockerConfig = z.object({
  auths: z.record(z.string(), z.object({ auth: z.string().optional() })).default({}),
  credHelpers: z.record(z.string(), z.string()).default({}),
  credsStore: z.string().optional(),
});

/** What `docker login` has stored for a host, as `user:password` in base64. */
function storedLogin(host: string): string | undefined {
  const file = join(process.env.DOCKER_CONFIG ?? join(homedir(), '.docker'), 'config.json');
  const { auths, credHelpers, credsStore } = dockerConfig.parse(
    existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {},
  );
  const key = host === 'docker.io' ? 'https://index.docker.io/v1/' : host;
  const helper = credHelpers[key] ?? (key in auths ? credsStore : undefined);
  if (helper === undefined) return auths[key]?.auth;
  const answer = execFileSync(`docker-credential-${helper}`, ['get'], { input: key, encoding: 'utf8' });
  const { Username, Secret } = z.object({ Username: z.string(), Secret: z.string() }).parse(JSON.parse(answer));
  return Buffer.from(`${Username}:${Secret}`).toString('base64');
}

/** The headers with which a registry lets this user push to a repository. */
export async function logIn(origin: string, host: string, repository: string): Promise<Record<string, string>> {
  const challenge = (await fetch(`${origin}/v2/`, { signal: AbortSignal.timeout(30_000) })).headers.get(
    'www-authenticate',
  );
  if (challenge === null) return {};
  const login = storedLogin(host);
  const basic: Record<string, string> = login ? { authorization: `Basic ${login}` } : {};
  if (!/^bearer /i.test(challenge)) return basic;
  const field = (name: string): string => new RegExp(`${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
  const url = new URL(field('realm'));
  url.searchParams.set('service', field('service'));
  url.searchParams.set('scope', `repository:${repository}:pull,push`);
  const response = await fetch(url, { headers: basic, signal: AbortSignal.timeout(30_000) });
  if (!response.ok) throw new Error(`${host} gives no token (${response.status}). Run \`docker login ${host}\`.`);
  const { token, access_token } = (await response.json()) as Record<string, string | undefined>;
  return { authorization: `Bearer ${token ?? access_token}` };
}
