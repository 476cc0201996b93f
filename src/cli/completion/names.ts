import { backups } from '../../api/backup.ts';
import { clusters } from '../../api/cluster.ts';
import { engines } from '../../api/engine.ts';
import type { Engine } from '../../api/engine.ts';
import { hasEnded, operations } from '../../api/operation.ts';
import { rbdMirrors } from '../../api/rbd-mirror.ts';
import { componentOf } from '../../control/subjects.ts';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { openApi } from '../api.ts';
import type { Api } from '../api.ts';
import { kindNamed, PLURALS } from '../kinds.ts';
import { contextNames } from '../kubeconfig/load.ts';
import { getNamed, loadTarget, membersOf, parseTarget } from '../target.ts';
import type { Target } from '../target.ts';
import type { Typed } from './complete.ts';

const namespaces: Kind = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false };

/** A key press should not hang on a cluster that is out of reach. */
const PATIENCE_SECONDS = 2;

const namesOf = (objects: KubeObject[]): string[] => objects.map(({ metadata }) => metadata.name);
const all = <T extends KubeObject>({ client, namespace }: Api, kind: Kind<T>): Promise<T[]> =>
  client.list(kind, { namespace });
const targetOf = (api: Api, { positionals }: Typed): Promise<Target> =>
  loadTarget(api, parseTarget(positionals[0] ?? ''));

async function engineOf(api: Api, typed: Typed): Promise<Engine['spec']> {
  const name = typed.values.engine ?? (await targetOf(api, typed)).cluster?.spec.engine;
  return (await getNamed(api, engines, name ?? '')).spec;
}

async function parameterNames(api: Api, typed: Typed): Promise<string[]> {
  return Object.values((await engineOf(api, typed)).components).flatMap(({ parameters = {} }) =>
    Object.keys(parameters),
  );
}

const LIVE: Record<string, (api: Api, typed: Typed, word: string) => Promise<string[]>> = {
  namespace: async (api) => namesOf(await all(api, namespaces)),
  engine: async (api) => namesOf(await all(api, engines)),
  target: async (api, _, word) => {
    const prefix = word.slice(0, word.indexOf('/') + 1);
    return namesOf(await all(api, kindNamed(prefix.slice(0, -1)) ?? clusters)).map((name) => prefix + name);
  },
  cluster: async (api) => namesOf(await all(api, clusters)),
  backup: async (api) => namesOf((await all(api, backups)).filter(({ status }) => status?.phase === 'Succeeded')),
  mirror: async (api) => namesOf(await all(api, rbdMirrors)),
  pool: async (api, { positionals: [name = ''] }) =>
    (await loadTarget(api, parseTarget(name, 'RbdMirror'))).mirror?.status?.pools?.map((pool) => pool.name) ?? [],
  operation: async (api, { command }) =>
    namesOf((await all(api, operations)).filter((one) => command.name() !== 'cancel' || !hasEnded(one))),
  member: async (api, typed) => (await targetOf(api, typed)).sets.flatMap(membersOf),
  component: async (api, typed) =>
    typed.values.engine
      ? Object.keys((await engineOf(api, typed)).components)
      : (await targetOf(api, typed)).sets.map(componentOf),
  version: async (api, typed) => (await engineOf(api, typed)).versions.map(({ version }) => version),
  parameter: parameterNames,
  'parameter=value': async (api, typed) => (await parameterNames(api, typed)).map((name) => `${name}=`),
};

/** The values that a placeholder of the help text can take. */
export async function namesFor(placeholder: string, typed: Typed, word: string): Promise<string[]> {
  const { namespace, context, kubeconfig, as } = typed.values;
  const flags = { namespace, context, kubeconfig, as, requestTimeout: PATIENCE_SECONDS };
  if (placeholder === 'kind') return PLURALS;
  if (placeholder === 'context') return contextNames(flags, process.env);
  const names = LIVE[placeholder];
  return names ? names(await openApi(flags), typed, word) : [];
}
