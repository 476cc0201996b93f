import type { Command, Reply } from './resp.ts';
import { textIn } from './resp.ts';

export const INFO: Command = ['INFO', 'replication', 'persistence'];

export const CANNOT_PERSIST = 'Valkey cannot write its append-only file: its volume may be full';

interface Replica {
  name: string;
  offset: bigint;
  silentSeconds: number;
}

export interface Info {
  isPrimary: boolean;
  /** Offsets count the bytes of one stream. It gets a new id at a promotion, and names the one that it continues. */
  streamId: string;
  previousStreamId: string;
  offset: bigint;
  /** Those that have finished their first synchronisation. */
  replicas: Replica[];
  /** Undefined without a link to a primary. */
  primarySilentSeconds: number | undefined;
  isLoading: boolean;
  isReceivingCopy: boolean;
  /** The append-only file is on, and is not waiting to be written afresh. */
  isPersisting: boolean;
  hasWriteError: boolean;
  hasRewriteError: boolean;
}

export function fieldsOf(text: string, between: string, within: string): Map<string, string> {
  const pairs = text.split(between).map((pair): [string, string] => {
    const [name = '', ...value] = pair.split(within);
    return [name, value.join(within)];
  });
  return new Map(pairs);
}

function replicasIn(description: string): Replica[] {
  const fields = fieldsOf(description, ',', '=');
  if (fields.get('state') !== 'online') return [];
  const offset = BigInt(fields.get('offset') ?? 0);
  return [{ name: fields.get('ip') ?? '', offset, silentSeconds: Number(fields.get('lag')) }];
}

export function parseInfo(reply: Reply | undefined): Info {
  const fields = fieldsOf(textIn(reply), '\r\n', ':');
  const field = (name: string): string => {
    const value = fields.get(name);
    if (value === undefined) throw new Error(`Valkey's INFO lacks ${name}`);
    return value;
  };
  const isSet = (name: string): boolean => fields.get(name) === '1';
  const isLinked = fields.get('master_link_status') === 'up';
  return {
    isPrimary: field('role') === 'master',
    streamId: field('master_replid'),
    previousStreamId: field('master_replid2'),
    offset: BigInt(field('master_repl_offset')),
    replicas: [...fields].flatMap(([name, value]) => (/^slave\d+$/.test(name) ? replicasIn(value) : [])),
    primarySilentSeconds: isLinked ? Number(field('master_last_io_seconds_ago')) : undefined,
    isLoading: isSet('loading'),
    isReceivingCopy: isSet('master_sync_in_progress'),
    isPersisting: isSet('aof_enabled') && !isSet('aof_rewrite_in_progress') && !isSet('aof_rewrite_scheduled'),
    hasWriteError: field('aof_last_write_status') !== 'ok',
    hasRewriteError: field('aof_last_bgrewrite_status') !== 'ok',
  };
}
