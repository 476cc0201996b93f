import type { Parameter } from '../../api/engine.ts';
import { atStartup, flag, integer, oneOf } from '../parameters.ts';

const number = (minimum: number, maximum: number): Parameter => ({ type: 'number', minimum, maximum });
const line: Parameter = { type: 'string' };
const size: Parameter = { type: 'string', pattern: '-1|[0-9]+ ?(B|kB|MB|GB|TB)?', example: '256MB' };
const duration: Parameter = { type: 'string', pattern: '-1|[0-9]+ ?(us|ms|s|min|h|d)?', example: '30s' };

/**
 * What a Cluster may set. Left out is whatever runs a program, names a file, or could weaken a promise:
 * replication, the way of archiving, authentication, fsync and synchronous_commit.
 */
export const catalogue: Record<string, Parameter> = {
  max_connections: atStartup(integer(10, 262_143)),
  max_locks_per_transaction: atStartup(integer(10)),
  max_prepared_transactions: atStartup(integer(0, 262_143)),
  max_worker_processes: atStartup(integer(0, 262_143)),
  max_files_per_process: atStartup(integer(64)),
  autovacuum_max_workers: atStartup(integer(1, 262_143)),
  autovacuum_freeze_max_age: atStartup(integer(100_000, 2_000_000_000)),
  shared_buffers: atStartup(size),
  wal_buffers: atStartup(size),
  track_activity_query_size: atStartup(size),
  track_commit_timestamp: atStartup(flag),

  work_mem: size,
  maintenance_work_mem: size,
  autovacuum_work_mem: size,
  temp_buffers: size,
  temp_file_limit: size,
  effective_cache_size: size,
  hash_mem_multiplier: number(1, 1000),

  archive_timeout: { type: 'string', pattern: '[1-9][0-9]* ?(s|min|h)?', example: '30s' },
  max_wal_size: size,
  min_wal_size: size,
  max_slot_wal_keep_size: size,
  wal_keep_size: size,
  wal_compression: oneOf('off', 'on', 'pglz', 'lz4', 'zstd'),
  checkpoint_timeout: duration,
  checkpoint_completion_target: number(0, 1),
  bgwriter_delay: duration,
  bgwriter_lru_maxpages: integer(0, 1_073_741_823),

  hot_standby_feedback: flag,
  max_standby_streaming_delay: duration,

  random_page_cost: number(0, 1e6),
  seq_page_cost: number(0, 1e6),
  effective_io_concurrency: integer(0, 1000),
  maintenance_io_concurrency: integer(0, 1000),
  default_statistics_target: integer(1, 10_000),
  max_parallel_workers: integer(0, 1024),
  max_parallel_workers_per_gather: integer(0, 1024),
  max_parallel_maintenance_workers: integer(0, 1024),
  jit: flag,

  autovacuum: flag,
  autovacuum_naptime: duration,
  autovacuum_vacuum_cost_delay: duration,
  autovacuum_vacuum_cost_limit: integer(-1, 10_000),
  autovacuum_vacuum_scale_factor: number(0, 100),
  autovacuum_vacuum_threshold: integer(0),
  autovacuum_analyze_scale_factor: number(0, 100),
  autovacuum_analyze_threshold: integer(0),

  statement_timeout: duration,
  lock_timeout: duration,
  deadlock_timeout: duration,
  idle_in_transaction_session_timeout: duration,
  idle_session_timeout: duration,
  tcp_keepalives_idle: duration,
  tcp_keepalives_interval: duration,
  tcp_keepalives_count: integer(0),
  default_transaction_isolation: oneOf('read committed', 'repeatable read', 'serializable'),
  timezone: line,
  datestyle: line,

  log_line_prefix: line,
  log_timezone: line,
  log_statement: oneOf('none', 'ddl', 'mod', 'all'),
  log_min_duration_statement: duration,
  log_autovacuum_min_duration: duration,
  log_temp_files: size,
  log_checkpoints: flag,
  log_connections: flag,
  log_disconnections: flag,
  log_lock_waits: flag,
  track_io_timing: flag,
  track_functions: oneOf('none', 'pl', 'all'),

  // PostgreSQL 18 only. Version 15 rejects them by name.
  autovacuum_worker_slots: atStartup(integer(1, 262_143)),
  autovacuum_vacuum_max_threshold: integer(-1),
  io_workers: integer(1, 32),
  io_combine_limit: size,
};
