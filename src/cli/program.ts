/** Every command is imported when it runs, so that help loads none of them. */
import { Argument, Command } from 'commander';
import type { Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { VerbName } from '../api/operation.ts';
import { backupEntries } from './backups/entries.ts';
import type { Entry } from './entry.ts';
import * as o from './options.ts';
import { print, warn } from './output/streams.ts';
import { withHint } from './usage-hints.ts';
import { commandName, VERBS } from './verbs.ts';

const target = (syntax = '<target>'): Argument =>
  new Argument(syntax, "a Cluster's name, bms/NAME for a MemberSet, or brm/NAME for an RbdMirror");
const mirror = (): Argument => new Argument('<mirror>', "an RbdMirror's name");
const operation = (): Argument => new Argument('<operation>', "an Operation's name, or a target that has one open");
const member = (): Option => o.option('--member <member>', 'by name or number; the default is the leader');
const objectOutput = (): Option => o.output('json', 'yaml', 'name');
const files = (): Option[] => [
  o.required(o.option('-f, --filename <file>', 'a manifest, a directory, or - for standard input', o.each)),
  o.option('-R, --recursive', 'also read the subdirectories of -f'),
];

const everyday: Entry[] = [
  {
    name: 'create',
    summary: 'Create a Cluster, and wait until it is ready',
    example: 'orders --engine ENGINE --replicas 3 --storage 20Gi',
    arguments: [new Argument('<name>', "the Cluster's name").argParser(o.clusterName)],
    options: [
      o.required(o.option('--engine <engine>', 'one of those that `list engines` shows')),
      o.option('--version <version>', "the default is the Engine's", o.version),
      o.option('--component <component>', 'which to configure, where the Engine has several'),
      o.option('--replicas <number>', 'how many members to run (default: 3)', o.count),
      o.option('--storage <quantity>', "the size of each member's volume (default: 10Gi)", o.bytes),
      o.option('--storage-class <name>', "the default is Kubernetes' own"),
      ...o.resources(),
      o.parameters(),
      o.noWait(),
      o.option('--timeout <duration>', 'how long to wait (default: 10m)', o.timeout),
      ...o.dryRun(),
      objectOutput(),
    ],
    load: async () => (await import('./commands/create.ts')).create,
  },
  {
    name: 'list',
    summary: 'List Clusters, Operations or any other kind',
    example: 'operations -A',
    arguments: [
      new Argument('[kind]', 'clusters (the default), operations, backups, rbdmirrors, membersets or engines'),
      new Argument('[target]', 'only the operations or backups of this target'),
    ],
    options: [
      o.option('-A, --all-namespaces', 'in every namespace'),
      o.option('-l, --selector <labels>', 'only those with these labels, such as team=shop'),
      o.option('--outdated', 'only Clusters with a newer match of their version, or with old agents'),
      o.option('--no-headers', 'leave out the first line'),
      o.output('json', 'yaml', 'wide', 'name'),
    ],
    load: async () => (await import('./commands/list.ts')).list,
  },
  {
    name: 'status',
    summary: 'Show members, lag and what Baton waits for',
    example: 'orders --watch',
    arguments: [target('[target]')],
    options: [o.option('-w, --watch', 'keep it up to date until Ctrl-C'), o.output('json', 'yaml', 'wide')],
    load: async () => (await import('./commands/status.ts')).status,
  },
  {
    name: 'connect',
    summary: "Open the engine's client on the leader",
    example: 'orders -- --help',
    arguments: [target(), new Argument('[args...]', 'for the client, after --')],
    options: [o.component(), member()],
    load: async () => (await import('./commands/connect.ts')).connect,
  },
  {
    name: 'logs',
    summary: "Print the leader's log, or other members'",
    example: 'orders --all -f --tail 20',
    arguments: [target()],
    options: [
      o.component(),
      member(),
      o.option('--all', 'every member, with its name before each line').conflicts('member'),
      o.option('-f, --follow', 'go on printing new lines'),
      o.option('--tail <lines>', 'only the last lines of each', (text) => (text === '-1' ? -1 : o.count(text))),
      o.option('--since <duration>', 'only lines newer than this, such as 10m', o.timeout),
      o.option('-p, --previous', "from before the container's last restart"),
      o.option('--timestamps', 'put the time before each line'),
      o.option('-c, --container <name>', "another container than the engine's"),
    ],
    load: async () => (await import('./commands/logs.ts')).logs,
  },
];

const operations: Entry[] = [
  ...Object.entries(VERBS).map(([verb, { summary, example, options, only, editsSpec }]): Entry => ({
    name: commandName(verb),
    summary,
    example: `${only ? 'dr' : 'orders'} ${example}`.trim(),
    arguments: [only ? mirror() : target()],
    options: [
      ...options,
      ...(editsSpec ? [o.option('--force', 'edit the spec although a GitOps tool tracks it')] : []),
      o.option('-y, --yes', 'do not ask first, where it would'),
      o.noWait(),
      o.option('--timeout <duration>', 'how long it may queue, and then run (default: 1h)', o.timeout),
      o.option('--ttl <duration>', 'delete the Operation this long after it ends', o.seconds),
      ...o.dryRun(),
      objectOutput(),
    ],
    load: async () => (await import('./commands/operate.ts')).operate.bind(undefined, verb as VerbName),
  })),
  {
    name: 'follow',
    summary: "Show an Operation's progress until it ends",
    arguments: [operation()],
    options: [objectOutput()],
    load: async () => (await import('./commands/follow.ts')).follow,
  },
  {
    name: 'cancel',
    summary: 'Cancel an Operation',
    arguments: [operation()],
    options: [o.noWait(), objectOutput()],
    load: async () => (await import('./commands/follow.ts')).cancel,
  },
];

const mirrorToken: Entry = {
  name: 'token',
  summary: "Enable mirroring of a pool, and print the other site's Secret",
  example: 'dr --pool rbd > site-a.yaml',
  arguments: [mirror()],
  options: [
    o.required(o.option('--pool <pool>', 'the Ceph pool, which has this name at both sites')),
    o
      .option('--mode <mode>', 'image (the default) mirrors chosen images, and pool all with a journal')
      .choices(['image', 'pool']),
    o.option('--name <name>', "the Secret's name (default: peer-POOL)", o.clusterName),
    o.option('--direction <direction>', 'rx-only allows no failback (default: rx-tx)').choices(['rx-tx', 'rx-only']),
    o.output('json', 'yaml'),
  ],
  load: async () => (await import('./commands/mirror-token.ts')).mirrorToken,
};

const manifests: Entry[] = [
  {
    name: 'validate',
    summary: 'Check manifests, without a cluster',
    example: '-f orders.yaml',
    options: [...files(), o.output('json', 'yaml')],
    load: async () => (await import('./commands/validate.ts')).validate,
  },
  {
    name: 'plan',
    summary: 'Show what manifests would do to each member',
    example: '-f orders.yaml',
    options: [...files(), o.output('json', 'yaml')],
    load: async () => (await import('./commands/plan.ts')).plan,
  },
  {
    name: 'import',
    summary: "Turn other operators' manifests into Baton's",
    example: '-f old.yaml > new.yaml',
    options: [...files(), o.option('--strict', 'fail, and print nothing, if a field is left out')],
    load: async () => (await import('./commands/import.ts')).importManifests,
  },
];

const overviews: Entry[] = [
  {
    name: 'ui',
    summary: 'Serve a live page of every Cluster, or those in -n',
    options: [o.option('--port <number>', 'on 127.0.0.1; the default is a free one', o.port)],
    load: async () => (await import('../dashboard/main.ts')).ui,
  },
  {
    name: 'report',
    summary: 'Write specs, status, Events and logs to one archive',
    example: 'orders --file orders.tar.gz',
    arguments: [target('[target]')],
    options: [
      o.option('-A, --all-namespaces', 'of every namespace'),
      o.option('--file <file>', 'where to write it (default: baton-report-TIME.tar.gz)'),
      o.option('--tail <lines>', 'how much of each log; 0 leaves them out (default: 5000)', o.count),
    ],
    load: async () => (await import('./commands/report.ts')).report,
  },
];

const adopt: Entry = {
  name: 'adopt',
  summary: 'Show what bootstrap.adopt would take over, and consent to it',
  example: 'orders --dry-run',
  arguments: [new Argument('<target>', "a Cluster's name, or bms/NAME for a MemberSet")],
  options: [
    o.option('--dry-run', 'only show the plan and every obstacle'),
    o.option('-y, --yes', 'do not ask first'),
    o.noWait(),
    o.option('--timeout <duration>', 'how long to wait (default: 1h)', o.timeout),
    o.output('json', 'yaml'),
  ],
  load: async () => (await import('./commands/adopt.ts')).adopt,
};

const administration: Entry[] = [
  {
    name: 'install',
    summary: 'Install or upgrade the operator, in baton-system or -n',
    example: '--image registry.example.com/baton:0.1.0',
    options: [
      o.required(o.option('--image <image>', "the operator's image; none is published yet", o.image)),
      o.option('--registry <prefix>', 'put this before every image', o.image),
      o.option('--pull-secret <name>', 'for every pod; may be repeated', o.objectNames),
      o.option('--watch <namespace>', 'serve only these namespaces; may be repeated', o.objectNames),
      o.noWait(),
      o.option('--timeout <duration>', 'how long to wait (default: 5m)', o.timeout),
      o.option('--dry-run', 'only print the manifest, without a cluster'),
    ],
    load: async () => (await import('./commands/install.ts')).install,
  },
  {
    name: 'check',
    summary: 'Try an Engine out under load, in a scratch namespace or -n',
    example: '--engine ENGINE --storage-class fast',
    options: [
      o.required(o.option('--engine <engine>', 'one of those that `list engines` shows')),
      o.option('--version <version>', "the default is the Engine's", o.version),
      o.option('--storage-class <name>', "the default is Kubernetes' own"),
      o.option('--client <file>', 'a JavaScript module that writes and reads ids'),
      o.option('--keep', 'leave the Cluster there afterwards'),
    ],
    load: async () => (await import('./commands/check.ts')).check,
  },
];

const others: Entry[] = [
  {
    name: 'completion',
    summary: 'Print the completion script for a shell',
    example: 'bash > ~/.local/share/bash-completion/completions/baton',
    arguments: [new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish'])],
    load: async () => (await import('./completion/scripts.ts')).printScript,
  },
  { name: 'version', summary: "Print this program's version", load: async () => () => print(manifest.version) },
];

const GROUPS = {
  'Clusters:': [...everyday, ...overviews, adopt],
  'Operations:': operations,
  'Backups:': backupEntries,
  'Manifests:': manifests,
  'Installation:': administration,
  'Other:': others,
};

function addCommand(parent: Command, typed: string, entry: Entry): void {
  const command = parent.command(entry.name).description(entry.summary);
  command.configureOutput({ outputError: (text) => warn(withHint(text, entry.name)) });
  for (const argument of entry.arguments ?? []) command.addArgument(argument);
  for (const option of entry.options ?? []) command.addOption(option);
  if (entry.example) command.addHelpText('after', `\nExample:\n  ${typed} ${entry.name} ${entry.example}`);
  for (const one of entry.subcommands ?? []) addCommand(command, `${typed} ${entry.name}`, one);
  command.action(async () =>
    (await entry.load())(...([...command.processedArgs, command.optsWithGlobals()] as never[])),
  );
}

/** `name` is what the user typed to run it. */
export function buildProgram(name: string): Command {
  const program = new Command(name)
    .description('Run replicated databases and brokers on Kubernetes.')
    .usage('<command> [options]')
    .option('-n, --namespace <namespace>', "the default is the context's")
    .option('--context <context>', 'the kubeconfig context to use')
    .option('--kubeconfig <file>', 'in place of KUBECONFIG and ~/.kube/config')
    .option('--as <user>', 'act as this user')
    .option('--as-group <group>', 'act as a member of this group; may be repeated', o.each)
    .option('--request-timeout <duration>', 'how long one call may take (default: 15s)', o.timeout)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text) => warn(withHint(text)) });
  for (const [heading, entries] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const entry of entries) addCommand(program, name, entry);
  }
  const mirrors = program.command('mirror').description('Peer two Ceph sites');
  addCommand(mirrors, `${name} mirror`, mirrorToken);
  return program.helpCommand('help [command]', "Show a command's options");
}
