import type { Parameter } from '../../api/engine.ts';
import { atStartup, flag, integer, oneOf } from '../parameters.ts';

const size: Parameter = { type: 'string', pattern: '[0-9]+([kKmMgG]?[bB]?)', example: '256mb' };

const EVICTIONS = ['allkeys', 'volatile'].flatMap((keys) => ['lru', 'lfu', 'random'].map((by) => `${keys}-${by}`));

/**
 * What a Cluster may set. Left out is whatever loads code, names a file, or could weaken a promise:
 * replication, authentication, listeners, turning persistence off, and `databases`, which cannot be lowered safely.
 */
export const catalogue: Record<string, Parameter> = {
  'io-threads': atStartup(integer(1, 128)),
  'tcp-backlog': atStartup(integer(0)),

  maxmemory: size,
  'maxmemory-policy': oneOf('noeviction', ...EVICTIONS, 'volatile-ttl'),
  'maxmemory-samples': integer(1, 64),
  'maxmemory-eviction-tenacity': integer(0, 100),
  'maxmemory-clients': { type: 'string', pattern: '[0-9]+(%|[kKmMgG]?[bB]?)', example: '10%' },
  'lfu-decay-time': integer(0),
  'lfu-log-factor': integer(0),
  'active-expire-effort': integer(1, 10),
  activedefrag: flag,
  'lazyfree-lazy-eviction': flag,
  'lazyfree-lazy-expire': flag,
  'lazyfree-lazy-server-del': flag,
  'lazyfree-lazy-user-del': flag,
  'lazyfree-lazy-user-flush': flag,

  appendfsync: oneOf('everysec', 'always'),
  'auto-aof-rewrite-min-size': size,
  'auto-aof-rewrite-percentage': integer(0),
  'repl-backlog-size': size,

  maxclients: integer(64),
  timeout: integer(0),
  'tcp-keepalive': integer(0),
  'client-query-buffer-limit': size,
  'client-output-buffer-limit': {
    type: 'string',
    pattern: '((normal|replica|pubsub)( [0-9]+[kmg]?b?){2} [0-9]+( |$))+',
    example: 'replica 1gb 256mb 60',
  },
  'proto-max-bulk-len': size,
  'busy-reply-threshold': integer(0),
  'tracking-table-max-keys': integer(0),
  'notify-keyspace-events': { type: 'string', pattern: '[KEg$lshzxetdmnA]*', example: 'Ex' },

  'hash-max-listpack-entries': integer(0),
  'hash-max-listpack-value': integer(0),
  'list-max-listpack-size': integer(-5),
  'list-compress-depth': integer(0),
  'set-max-intset-entries': integer(0),
  'set-max-listpack-entries': integer(0),
  'set-max-listpack-value': integer(0),
  'zset-max-listpack-entries': integer(0),
  'zset-max-listpack-value': integer(0),
  'stream-node-max-bytes': size,
  'stream-node-max-entries': integer(0),
  'hll-sparse-max-bytes': size,

  loglevel: oneOf('debug', 'verbose', 'notice', 'warning'),
  'latency-monitor-threshold': integer(0),
  'commandlog-execution-slower-than': integer(-1),
  'commandlog-slow-execution-max-len': integer(0),
};
