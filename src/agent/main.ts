import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { systemClock } from '../base/clock.ts';
import { messageOf } from '../base/logger.ts';
import { createDriver } from '../engines/drivers.ts';
import { CONTROL_PORT, ENV, PATH, STATUS_PORT } from '../protocol/pod-layout.ts';
import { createControlServer } from './control-server.ts';
import { depart } from './departure.ts';
import { agentLog as log } from './log.ts';
import { Member } from './member.ts';
import { StateFile } from './state-file.ts';
import { createStatusServer } from './status-server.ts';
import { lockVolume } from './volume-lock.ts';
import { Volume } from './volume.ts';

function env(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set: the agent runs only in a pod that Baton made`);
  return value;
}

function install(destination: string): void {
  cpSync(PATH.programs, destination, { recursive: true, filter: (path) => !path.endsWith('operator.cjs') });
}

async function supervise(command: string[]): Promise<void> {
  const name = env(ENV.member);
  const clock = systemClock;
  const driver = createDriver(env(ENV.driver), {
    member: name,
    command,
    port: Number(env(ENV.port)),
    dataDirectory: env(ENV.dataDirectory),
    runDirectory: PATH.run,
    keyringDirectory: PATH.keyring,
    startupParameters: z.record(z.string(), z.string()).parse(JSON.parse(env(ENV.startupParameters))),
    log,
  });
  const stateDirectory = join(PATH.data, '.baton');
  await lockVolume(stateDirectory, log);
  const volume = await Volume.open(new StateFile(join(stateDirectory, 'state')), driver, Math.random);
  const member = new Member({ name, podUid: env(ENV.podUid), driver, volume, clock, log });
  createControlServer(member, PATH.keyring, log).listen(CONTROL_PORT);
  createStatusServer(member.feed).listen(STATUS_PORT);

  await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  log.info({}, 'the pod is being stopped');
  await depart(name, member, clock);
}

async function main([verb, ...args]: string[]): Promise<void> {
  if (verb === 'install' && args[0] !== undefined) install(args[0]);
  else if (verb === 'run') await supervise(args);
  else throw new Error('usage: agent install DIRECTORY | agent run COMMAND...');
}

main(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: unknown) => {
    log.error({ error: messageOf(error) }, 'the agent cannot run');
    process.exit(1);
  },
);
