/**
 * Finds, merges and reads kubeconfig files by kubectl's rules. @kubernetes/client-node 1.4.0 has other rules: it refuses
 * a name that two files share and a listed file that is missing, lets the last file choose the context, and ignores `tokenFile`.
 */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { messageOf } from '../../base/logger.ts';
import { CliError, unknownName } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';

const word = z.string().optional();
const list = <T extends z.ZodType>(item: T): z.ZodDefault<z.ZodArray<T>> => z.array(item).default([]);

const cluster = z.object({
  server: word,
  'certificate-authority': word,
  'certificate-authority-data': word,
  'insecure-skip-tls-verify': z.boolean().optional(),
  'tls-server-name': word,
  'proxy-url': word,
  extensions: list(z.object({ name: word, extension: z.unknown().optional() })),
});

const exec = z.object({
  apiVersion: z.string(),
  command: z.string(),
  args: list(z.string()),
  env: list(z.object({ name: z.string(), value: z.string().default('') })),
  installHint: word,
  interactiveMode: word,
  provideClusterInfo: z.boolean().optional(),
});
export type ExecPlugin = z.infer<typeof exec>;

const user = z.object({
  token: word,
  tokenFile: word,
  username: word,
  password: word,
  'client-certificate': word,
  'client-certificate-data': word,
  'client-key': word,
  'client-key-data': word,
  as: word,
  'as-uid': word,
  'as-groups': z.array(z.string()).optional(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).optional(),
  'auth-provider': z.object({ name: z.string(), config: z.record(z.string(), z.string()).optional() }).optional(),
  exec: exec.optional(),
});

const context = z.object({ cluster: word, user: word, namespace: word });
const name = z.string().default('');

const config = z.object({
  'current-context': word,
  clusters: list(z.object({ name, cluster: cluster.prefault({}) })),
  users: list(z.object({ name, user: user.prefault({}) })),
  contexts: list(z.object({ name, context: context.prefault({}) })),
});
type Config = z.infer<typeof config>;

/** One context, with its paths made absolute. */
export interface Profile {
  cluster: z.infer<typeof cluster> & { server: string };
  user: z.infer<typeof user>;
  namespace?: string;
  /** Unset in a pod. */
  context?: string;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export function loadProfile(flags: ApiFlags, env: NodeJS.ProcessEnv, account = SERVICE_ACCOUNT): Profile {
  const paths = pathsOf(flags, env);
  const files = readAll(flags, env);
  const chosen = flags.context || files.find((file) => file['current-context'])?.['current-context'];
  if (chosen) return profileOf(chosen, files);
  const inPod = podProfile(env, account);
  if (inPod) return inPod;
  if (files.length === 0)
    throw new CliError(`no kubeconfig at ${paths.join(' or ')}: set KUBECONFIG, or pass --kubeconfig`);
  throw new CliError('the kubeconfig has no current context: pass --context, or run `kubectl config use-context NAME`');
}

export function contextNames(flags: ApiFlags, env: NodeJS.ProcessEnv): string[] {
  return namesOf(readAll(flags, env).flatMap((file) => file.contexts));
}

const namesOf = (entries: { name: string }[]): string[] => [...new Set(entries.map((entry) => entry.name))];

function pathsOf({ kubeconfig }: ApiFlags, env: NodeJS.ProcessEnv): string[] {
  if (kubeconfig) return [kubeconfig];
  return env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter).filter(Boolean)
    : [join(env.HOME || homedir(), '.kube', 'config')];
}

function readAll(flags: ApiFlags, env: NodeJS.ProcessEnv): Config[] {
  return pathsOf(flags, env)
    .filter((path) => flags.kubeconfig || existsSync(path))
    .map(read);
}

/** The first file that has a name says all about it. */
function profileOf(chosen: string, files: Config[]): Profile {
  const find = <T extends { name: string }>(what: string, entries: T[], wanted: string): T => {
    const found = entries.find((entry) => entry.name === wanted);
    if (!found) throw unknownName('the kubeconfig', what, wanted, namesOf(entries));
    return found;
  };
  const { context: names } = find(
    'context',
    files.flatMap((file) => file.contexts),
    chosen,
  );
  const { cluster: found } = find(
    'cluster',
    files.flatMap((file) => file.clusters),
    names.cluster ?? '',
  );
  if (!found.server) throw new CliError(`the kubeconfig's cluster "${names.cluster}" has no server: give it one`);
  const identity = files.flatMap((file) => file.users).find((entry) => entry.name === names.user);
  return {
    cluster: { ...found, server: found.server },
    user: identity?.user ?? {},
    namespace: names.namespace,
    context: chosen,
  };
}

function podProfile(env: NodeJS.ProcessEnv, account: string): Profile | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(account, 'token');
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const namespaceFile = join(account, 'namespace');
  return {
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(account, 'ca.crt'),
      extensions: [],
    },
    user: { tokenFile },
    namespace:
      env.POD_NAMESPACE || (existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : undefined),
  };
}

export function readNamed(what: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new CliError(`cannot read the ${what} ${path}: ${messageOf(error).replace(/^\w+: |, \w+( '.*)?$/g, '')}`);
  }
}

function read(path: string): Config {
  const bytes = readNamed('kubeconfig', path);
  // PowerShell's `>` writes UTF-16.
  const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false });
  const fault = document.errors.find(({ code }) => code !== 'MULTIPLE_DOCS');
  // The parser's own message quotes the text, which may hold a credential.
  if (fault) throw new CliError(`the kubeconfig ${path} is not valid YAML, at line ${fault.linePos?.[0].line}`);
  const parsed = config.safeParse(document.toJS({ reviver: (_, value) => value ?? undefined }) ?? {});
  if (parsed.success) return anchored(parsed.data, dirname(resolve(path)));
  const [issue] = parsed.error.issues;
  throw new CliError(
    `the kubeconfig ${path} is not valid: ${issue?.path.join('.') || 'its top level'}: ${issue?.message}`,
  );
}

/** Paths are relative to the file that names them. */
function anchored(file: Config, folder: string): Config {
  const from = (path: string | undefined): string | undefined => path && resolve(folder, path);
  for (const entry of file.clusters)
    entry.cluster['certificate-authority'] = from(entry.cluster['certificate-authority']);
  for (const { user: one } of file.users) {
    for (const field of ['tokenFile', 'client-certificate', 'client-key'] as const) one[field] = from(one[field]);
    if (one.exec?.command.includes('/')) one.exec.command = resolve(folder, one.exec.command);
  }
  return file;
}
