import { CliError } from '../errors.ts';
import type { FileFlags } from '../flags.ts';

export async function plan(_flags: FileFlags): Promise<void> {
  throw new CliError('not written yet');
}
