/**
 * The mounted Secret follows a change a minute late. So the last password that was ordered is kept in the pod's memory,
 * where a restarted agent and the engine's client find it.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DriverContext } from './driver.ts';
import { replacePrivateFile } from './files.ts';

type Directories = Pick<DriverContext, 'runDirectory' | 'credentialsDirectory'>;

const FILE = 'password';

export function latestPassword({ runDirectory, credentialsDirectory }: Directories): string | undefined {
  const file = [runDirectory, credentialsDirectory].map((directory) => join(directory, FILE)).find(existsSync);
  return file === undefined ? undefined : readFileSync(file, 'utf8');
}

export function keepPassword({ runDirectory }: Directories, password: string | undefined): void {
  if (password === undefined) return;
  replacePrivateFile(join(runDirectory, FILE), password);
}
