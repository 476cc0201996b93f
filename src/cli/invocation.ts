import { basename } from 'node:path';
import type { ApiFlags } from './flags.ts';
import { kubectlFlags } from './kubectl.ts';

/** kubectl runs a plugin as kubectl-baton, and its completion as kubectl_complete-baton. */
export const executable = basename(process.argv[1] ?? '');

export const programName = executable.startsWith('kubectl') ? 'kubectl baton' : 'baton';

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A command to paste, which reaches the same cluster and namespace. */
export function commandLine(words: string[], flags: ApiFlags): string {
  const namespace = flags.namespace ? ['-n', flags.namespace] : [];
  return [programName, ...[...words, ...namespace, ...kubectlFlags(flags)].map(quoted)].join(' ');
}

/** What the user can do, and the command for it. */
export interface Hint {
  title: string;
  command: string;
}

export const sentenceOf = ({ title, command }: Hint): string => `${title}: ${command}`;
