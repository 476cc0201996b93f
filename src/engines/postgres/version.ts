import { run } from '../../agent/child.ts';

export async function ownMajorVersion([program = '']: string[], signal: AbortSignal): Promise<number> {
  return Number(/\) (\d+)/.exec(await run([program, '--version'], { isLogged: false }, signal))?.[1]);
}
