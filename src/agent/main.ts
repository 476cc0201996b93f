/** Each verb loads only its own code: `install` holds up every pod's start, and what `run` loads stays in memory. */
import { cpSync } from 'node:fs';
import { messageOf } from '../base/logger.ts';
import { PATH, POD_DIRECTORIES } from '../protocol/pod-layout.ts';
import { runClient } from './client.ts';
import { agentLog as log } from './log.ts';
import { latestPassword } from './password-file.ts';

function install(destination: string): void {
  cpSync(PATH.programs, destination, {
    recursive: true,
    filter: (path) => !path.endsWith('.cjs') || /\/(agent|courier)\.cjs$/.test(path),
  });
}

const signalled = (): Promise<unknown> =>
  new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));

async function run(command: string[]): Promise<void> {
  const [{ supervise }, { createDriver }] = await Promise.all([
    import('./supervisor.ts'),
    import('../engines/drivers.ts'),
  ]);
  await supervise(command, createDriver, signalled);
}

async function scout(command: string[]): Promise<void> {
  const [{ runScout }, { loadScout }] = await Promise.all([import('./scout.ts'), import('../engines/scouts.ts')]);
  await runScout(command, loadScout);
}

async function main([verb, ...args]: string[]): Promise<void> {
  if (verb === 'install' && args[0] !== undefined) install(args[0]);
  else if (verb === 'run') await run(args);
  else if (verb === 'scout') await scout(args);
  else if (verb === 'serve-actions' && args[0] !== undefined)
    await (await import('../engines/command/action-server.ts')).serveActions(args[0]).then(signalled);
  else if (verb === 'client') process.exit(await runClient(args, latestPassword(POD_DIRECTORIES)));
  else
    throw new Error(
      'usage: agent install DIRECTORY | run COMMAND... | scout COMMAND... | serve-actions SOCKET | client VARIABLE COMMAND...',
    );
}

main(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: unknown) => {
    log.error({ error: messageOf(error) }, 'the agent cannot run');
    process.exit(1);
  },
);
