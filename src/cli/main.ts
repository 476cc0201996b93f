import { messageOf } from '../base/logger.ts';
import { isForbidden } from '../kube/transport.ts';
import { executable, programName } from './invocation.ts';
import { withFlags } from './output/flag-names.ts';
import { warn } from './output/streams.ts';
import { buildProgram } from './program.ts';

/** What a shell reports for a program whose reader has seen enough, as `head` has. */
const EXIT_BROKEN_PIPE = 141;

process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(`error: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? EXIT_BROKEN_PIPE : 1);
});

function causeOf(error: unknown): string {
  if (isForbidden(error)) return 'no access: ';
  return error instanceof Error && error.name === 'DeadlineError' ? 'the API server did not answer: ' : '';
}

async function main(words: string[]): Promise<void> {
  const program = buildProgram(programName);
  if (words[0] === '__complete') {
    const { complete } = await import('./completion/complete.ts');
    return complete(program, words.slice(1));
  }
  if (words.length === 0) return program.outputHelp();
  // As an option of the program, it would take the place of the commands' own --version.
  await program.parseAsync(words.join(' ') === '--version' ? ['version'] : words, { from: 'user' });
}

try {
  await main([...(executable.startsWith('kubectl_complete') ? ['__complete'] : []), ...process.argv.slice(2)]);
} catch (error) {
  warn(`error: ${causeOf(error)}${withFlags(messageOf(error))}`);
  process.exitCode = 1;
}
// Watches and kept connections would hold the process.
process.stdout.write('', (error) => error || process.stderr.write('', () => process.exit()));
