import { LABEL, OPERATOR_NAME } from '../../api/names.ts';
import { sleep, systemClock } from '../../base/clock.ts';
import { applyCrds, crds } from '../../install/crds.ts';
import { DEFAULT_NAMESPACE, installedObjects, restrictedNamespace } from '../../install/manifest.ts';
import { whyNotRolledOut } from '../../install/rollout.ts';
import type { Client } from '../../kube/client.ts';
import { deployments, kindOf } from '../../kube/kinds.ts';
import { openApi } from '../api.ts';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { commandLine } from '../invocation.ts';
import { printDocument } from '../output/document.ts';
import { print, warn } from '../output/streams.ts';

export interface InstallFlags extends ApiFlags {
  image: string;
  registry?: string;
  pullSecret?: string[];
  watch?: string[];
  dryRun?: boolean;
  wait: boolean;
  timeout?: number;
}

const DEFAULT_WAIT_SECONDS = 300;
const ASK_EVERY_MS = 500;

async function awaitOperator(client: Client, namespace: string, seconds: number): Promise<void> {
  const deadline = systemClock.now() + seconds * 1000;
  for (let said: string | undefined; ; await sleep(systemClock, ASK_EVERY_MS)) {
    const why = await whyNotRolledOut(client, namespace);
    if (why === undefined) return;
    if (systemClock.now() > deadline)
      throw new CliError(`the operator is installed, but is not ready after ${seconds} s: ${why}`);
    if (why !== said) warn(`Waiting for the operator: ${why}`);
    said = why;
  }
}

async function checkBefore(client: Client, namespace: string, watched: string[]): Promise<void> {
  const present = await client.get(deployments, { namespace, name: OPERATOR_NAME });
  if (present?.metadata.labels?.[LABEL.managedBy] === 'Helm')
    throw new CliError(`Helm has installed the operator in ${namespace}: use helm upgrade`);
  for (const one of watched.filter((name) => name !== namespace).map(restrictedNamespace))
    if (!(await client.get(kindOf(one), one.metadata)))
      throw new CliError(`--watch: there is no namespace ${one.metadata.name}. Create it first`);
}

export async function install(flags: InstallFlags): Promise<void> {
  const { namespace = DEFAULT_NAMESPACE, image, registry, pullSecret: pullSecrets, watch: watched = [] } = flags;
  const home = restrictedNamespace(namespace);
  const objects = installedObjects({ namespace, image, registry, pullSecrets, watched });
  if (flags.dryRun) {
    for (const object of [home, ...crds(), ...objects]) {
      print('---');
      printDocument(object, 'yaml');
    }
    return;
  }
  const { client } = await openApi(flags);
  await checkBefore(client, namespace, watched);
  // One that exists may hold other pods, so its rules are left alone.
  if (!(await client.get(kindOf(home), home.metadata))) await client.create(kindOf(home), home);
  warn('Applying the CRDs');
  await applyCrds(client);
  warn('Applying the policies, the roles, the operator and the Engines');
  for (const object of objects) await client.apply(kindOf(object), object);
  if (!flags.wait) return;
  await awaitOperator(client, namespace, flags.timeout ?? DEFAULT_WAIT_SECONDS);
  const example = commandLine(['create', 'orders', '--engine', 'ENGINE'], { ...flags, namespace: watched[0] });
  print(`Baton runs in ${namespace}. To create a Cluster: ${example}`);
}
