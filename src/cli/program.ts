import { Command, Option } from 'commander';
import type { FileFlags } from './flags.ts';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const output = (...formats: string[]): Option => new Option('-o, --output <format>', 'output format').choices(formats);
const files = (): Option =>
  new Option('-f, --filename <file>', 'a manifest, a directory, or - for standard input; may be repeated')
    .argParser(collect)
    .makeOptionMandatory();

/** Every command is imported when it runs, so that help and completion load none. */
export function buildProgram(name: string): Command {
  const program = new Command(name)
    .option('-n, --namespace <name>', "the default is the context's")
    .option('--context <name>', 'the kubeconfig context to use')
    .option('--kubeconfig <file>', 'in place of KUBECONFIG and ~/.kube/config');
  program
    .command('validate')
    .description('Check manifests, without a cluster')
    .addOption(files())
    .option('-R, --recursive', 'also read the subdirectories of -f')
    .addOption(output('json', 'yaml'))
    .action(async (_, command: Command) =>
      (await import('./commands/validate.ts')).validate(command.optsWithGlobals<FileFlags>()),
    );
  program
    .command('plan')
    .description('Show what applying manifests would do to each member')
    .addOption(files())
    .option('-R, --recursive', 'also read the subdirectories of -f')
    .addOption(output('json', 'yaml'))
    .action(async (_, command: Command) =>
      (await import('./commands/plan.ts')).plan(command.optsWithGlobals<FileFlags>()),
    );
  return program;
}
