import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { driverOf } from '../../api/drivers.ts';
import { engines } from '../../api/engine.ts';
import { messageOf } from '../../base/logger.ts';
import type { ClientName } from '../../check/client.ts';
import { BUILT_IN_CLIENTS } from '../../check/client.ts';
import { componentOnTrial, Trial, trialName } from '../../check/trial.ts';
import { restrictedNamespace } from '../../install/manifest.ts';
import { kindOf } from '../../kube/kinds.ts';
import { openApi } from '../api.ts';
import { CliError } from '../errors.ts';
import type { ApiFlags } from '../flags.ts';
import { interruption } from '../interruption.ts';
import { print, warn } from '../output/streams.ts';
import type { RemoteOptions } from '../remote-subject.ts';
import { RemoteSubject } from '../remote-subject.ts';
import { getNamed } from '../target.ts';

interface CheckFlags extends ApiFlags {
  engine: string;
  version?: string;
  storageClass?: string;
  client?: string;
  keep?: boolean;
}

function clientFor(driver: string, { client, engine }: CheckFlags): Pick<RemoteOptions, 'client' | 'documents'> {
  const documents = BUILT_IN_CLIENTS[driver as ClientName];
  if (client === undefined) {
    if (Object.hasOwn(BUILT_IN_CLIENTS, driver)) return { client: driver, documents };
    throw new CliError(`Baton has no client for ${engine}: name yours with --client`);
  }
  try {
    return { client: `data:text/javascript;base64,${readFileSync(client, 'base64')}`, documents };
  } catch (error) {
    throw new CliError(`--client: ${messageOf(error)}`);
  }
}

export async function check(flags: CheckFlags): Promise<void> {
  const api = await openApi(flags);
  const engine = await getNamed(api, engines, flags.engine);
  const [component, runtime] = componentOnTrial(engine);
  const name = trialName();
  const scratch = api.isNamespaceGiven ? undefined : restrictedNamespace(`baton-${name}`);
  const namespace = scratch?.metadata.name ?? api.namespace;
  const options = { ...flags, component, ...clientFor(driverOf(runtime), flags) };
  const subject = new RemoteSubject(api, flags, { name, namespace }, options);
  if (scratch) await api.client.create(kindOf(scratch), scratch);
  print(`Trying ${flags.engine} out as the Cluster ${name}, in namespace ${namespace}`);
  const interrupted = once(interruption(), 'abort').then(() => undefined);
  const trial = new Trial(subject, engine, { storage: { size: '1Gi', storageClassName: flags.storageClass } });
  const conforms = await Promise.race([trial.takeAll(print), interrupted]);
  await subject.stopWriters();
  warn(
    flags.keep
      ? `Kept, in namespace ${namespace}`
      : `Removing ${scratch ? `the namespace ${namespace}` : `${name} and its data`}`,
  );
  if (!flags.keep) await (scratch ? api.client.remove(kindOf(scratch), scratch.metadata) : subject.removeWithData());
  if (conforms) print(`${flags.engine} conforms`);
  else if (conforms === false)
    throw new CliError(`${flags.engine} does not conform. With --keep, its pods stay for you to look at`);
}
