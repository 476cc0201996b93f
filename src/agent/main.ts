import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { serveActions } from '../engines/command/action-server.ts';
import { createDriver } from '../engines/drivers.ts';
import { CONTROL_PORT, ENV, PATH, STATUS_PORT } from '../protocol/pod-layout.ts';
import { runClient } from './client.ts';
import { createControlServer } from './control-server.ts';
import type { Supervised } from './departure.ts';
import { depart } from './departure.ts';
import { agentLog as log } from './log.ts';
import { Member } from './member.ts';
import { latestPassword } from './password-file.ts';
import { PeerMember } from './peer/member.ts';
import { checkVolume } from './peer/volume-check.ts';
import { StateFile } from './state-file.ts';
import { createStatusServer } from './status-server.ts';
import { lockVolume } from './volume-lock.ts';
import { Volume } from './volume.ts';

const DIRECTORIES = { runDirectory: PATH.run, keyringDirectory: PATH.keyring, credentialsDirectory: PATH.credentials };

function env(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set: the agent runs only in a pod that Baton made`);
  return value;
}

function install(destination: string): void {
  cpSync(PATH.programs, destination, { recursive: true, filter: (path) => !path.endsWith('operator.cjs') });
}

async function startMember(command: string[]): Promise<Supervised> {
  const name = env(ENV.member);
  const driver = createDriver(env(ENV.driver), {
    member: name,
    domain: env(ENV.domain),
    parentDomain: process.env[ENV.parentDomain],
    address: process.env[ENV.address],
    command,
    port: Number(env(ENV.port)),
    dataDirectory: env(ENV.dataDirectory),
    ...DIRECTORIES,
    startupParameters: z.record(z.string(), z.string()).parse(JSON.parse(env(ENV.startupParameters))),
    log,
  });
  const stateDirectory = join(PATH.data, '.baton');
  await lockVolume(stateDirectory, log);
  const store = new StateFile(join(stateDirectory, 'state'));
  const { random } = Math;
  const common = { name, podUid: env(ENV.podUid), clock: systemClock, log };
  if ('fence' in driver) return new Member({ ...common, driver, volume: await Volume.open(store, driver, random) });
  const volume = await Volume.load(store, random);
  await checkVolume(volume, driver, random);
  return new PeerMember({ ...common, driver, volume, random, actionImages: env(ENV.actionImages).split(' ') });
}

const signalled = (): Promise<unknown> =>
  new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));

async function supervise(command: string[]): Promise<void> {
  const member = await startMember(command);
  createControlServer(member, PATH.keyring, log).listen(CONTROL_PORT);
  createStatusServer(member).listen(STATUS_PORT);

  await signalled();
  log.info({}, 'the pod is being stopped');
  await depart(member, systemClock);
}

async function main([verb, ...args]: string[]): Promise<void> {
  if (verb === 'install' && args[0] !== undefined) install(args[0]);
  else if (verb === 'run') await supervise(args);
  else if (verb === 'serve-actions' && args[0] !== undefined) await serveActions(args[0]).then(signalled);
  else if (verb === 'client') process.exit(await runClient(args, latestPassword(DIRECTORIES)));
  else
    throw new Error(
      'usage: agent install DIRECTORY | run COMMAND... | serve-actions SOCKET | client VARIABLE COMMAND...',
    );
}

main(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: unknown) => {
    log.error({ error: messageOf(error) }, 'the agent cannot run');
    process.exit(1);
  },
);
