import { Argument } from 'commander';
import type { Option } from 'commander';
import type { Entry } from '../entry.ts';
import * as o from '../options.ts';

const cluster = (syntax = '<cluster>'): Argument => new Argument(syntax, "a Cluster's name");
const goal = (): Option[] => [
  o.option('--backup <backup>', 'to the end of this backup; the default is the latest state'),
  o.option('--time <time>', 'to this time, such as 2026-01-31T14:05:00Z', o.time),
];
const bucket = (): Option[] => [
  o.option('--repository <url>', 's3://BUCKET/PREFIX, in place of a Cluster', o.bucketUrl),
  o.option('--endpoint <url>', "of that repository; the default is Amazon's", o.endpoint),
  o.option('--region <region>', 'of that repository (default: us-east-1)'),
];

const verify: Entry = {
  name: 'verify',
  summary: 'Recover into a scratch Cluster, check it, and remove it',
  example: 'orders',
  arguments: [cluster()],
  options: [
    ...goal(),
    o.option('--keep', 'leave the scratch Cluster there afterwards'),
    o.option('--timeout <duration>', 'how long to wait (default: 1d)', o.timeout),
  ],
  load: async () => (await import('../commands/verify.ts')).verify,
};

export const backupEntries: Entry[] = [
  {
    name: 'backup',
    summary: 'Take a backup now, or verify one',
    example: 'orders --name before-migration',
    arguments: [cluster()],
    options: [
      o.option('--name <name>', "the Backup's name", o.clusterName),
      o.noWait(),
      o.option('--timeout <duration>', 'how long it may take (default: 1d)', o.timeout),
      ...o.dryRun(),
      o.output('json', 'yaml', 'name'),
    ],
    subcommands: [verify],
    load: async () => (await import('../commands/backup.ts')).backup,
  },
  {
    name: 'backups',
    summary: "List a Cluster's backups, or those in a bucket",
    example: 'orders',
    arguments: [cluster('[cluster]')],
    options: [...bucket(), o.output('json', 'yaml', 'wide', 'name')],
    load: async () => (await import('../commands/backups.ts')).listBackups,
  },
  {
    name: 'restore',
    summary: 'Recover into a new Cluster, and wait until it is ready',
    example: 'orders-again --from orders --time 2026-01-31T14:05:00Z',
    arguments: [new Argument('<name>', "the new Cluster's name").argParser(o.clusterName)],
    options: [
      o
        .option('--from <cluster>', 'the Cluster whose backups and settings to take')
        .conflicts(['repository', 'endpoint', 'region', 'secret', 'dataset', 'engine', 'version']),
      ...goal(),
      ...bucket(),
      o.option('--secret <name>', 'the Secret that opens that repository'),
      o.option('--dataset <id>', 'where that repository holds several'),
      o.option('--engine <engine>', 'that took the backups'),
      o.option('--version <version>', "the default is the Engine's", o.version),
      o.option('--replicas <number>', 'how many members to run', o.count),
      o.option('--storage <quantity>', "the size of each member's volume", o.bytes),
      o.option('--storage-class <name>', 'of those volumes'),
      o.noWait(),
      o.option('--timeout <duration>', 'how long to wait (default: 1d)', o.timeout),
      ...o.dryRun(),
      o.output('json', 'yaml', 'name'),
    ],
    load: async () => (await import('../commands/restore.ts')).restore,
  },
];
