import { messageOf } from '../base/logger.ts';
import { ApiError } from '../kube/transport.ts';
import { warn } from './output/streams.ts';
import { buildProgram } from './program.ts';

// The reader has seen enough, as `head` has.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') warn(`error: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 141 : 1);
});

try {
  await buildProgram('baton').parseAsync();
} catch (error) {
  warn(`error: ${error instanceof ApiError && error.code === 403 ? 'no access: ' : ''}${messageOf(error)}`);
  process.exitCode = 1;
}
// Watches and kept connections would hold the process.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
