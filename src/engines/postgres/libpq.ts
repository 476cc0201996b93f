import { rm } from 'node:fs/promises';
import { run } from '../../agent/child.ts';

export function connectionString(settings: Record<string, string | number | undefined>): string {
  return Object.entries(settings)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}='${String(value).replaceAll(/['\\]/g, '\\$&')}'`))
    .join(' ');
}

/** Replaces the data directory with a copy from the server that these arguments name. */
export async function copyFrom(server: string[], dataDirectory: string, signal: AbortSignal): Promise<void> {
  await rm(dataDirectory, { recursive: true, force: true });
  const options = ['--no-password', '--wal-method=stream', '--checkpoint=fast', '--no-manifest', '--progress'];
  await run(['pg_basebackup', '-D', dataDirectory, ...server, ...options], { isLogged: true }, signal);
}
