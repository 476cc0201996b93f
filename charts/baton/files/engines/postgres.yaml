# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: postgres
spec:
  defaultVersion: "15"
  versions:
    - version: "15.20"
      image: docker.io/library/postgres:15.20-bookworm
    - version: "18.6"
      image: docker.io/library/postgres:18.6-bookworm
  components:
    postgres:
      driver: postgres
      command:
        - postgres
      env:
        - name: PGHOST
          value: /run/baton
      port: 5432
      user: 999
      application:
        type: postgresql
        scheme: postgresql
        username: app
        database: app
      client:
        - /baton/lib/ld.so
        - --library-path
        - /baton/lib
        - /baton/node
        - --max-semi-space-size=1
        - --v8-pool-size=1
        - --no-opt
        - /baton/agent.cjs
        - client
        - PGPASSWORD
        - PGHOST=127.0.0.1
        - PGUSER=app
        - PGDATABASE=app
        - PSQL_HISTORY=/dev/null
        - psql
      parameters:
        max_connections:
          type: integer
          minimum: 10
          maximum: 262143
          restart: true
        max_locks_per_transaction:
          type: integer
          minimum: 10
          maximum: 2147483647
          restart: true
        max_prepared_transactions:
          type: integer
          minimum: 0
          maximum: 262143
          restart: true
        max_worker_processes:
          type: integer
          minimum: 0
          maximum: 262143
          restart: true
        max_files_per_process:
          type: integer
          minimum: 64
          maximum: 2147483647
          restart: true
        autovacuum_max_workers:
          type: integer
          minimum: 1
          maximum: 262143
          restart: true
        autovacuum_freeze_max_age:
          type: integer
          minimum: 100000
          maximum: 2000000000
          restart: true
        shared_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        wal_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        track_activity_query_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
          restart: true
        track_commit_timestamp:
          type: boolean
          restart: true
        work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        maintenance_work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        autovacuum_work_mem:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        temp_buffers:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        temp_file_limit:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        effective_cache_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        hash_mem_multiplier:
          type: number
          minimum: 1
          maximum: 1000
        archive_timeout:
          type: string
          pattern: "[1-9][0-9]* ?(s|min|h)?"
          example: 30s
        max_wal_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        min_wal_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        max_slot_wal_keep_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        wal_keep_size:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        wal_compression:
          type: string
          values:
            - "off"
            - "on"
            - pglz
            - lz4
            - zstd
        checkpoint_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        checkpoint_completion_target:
          type: number
          minimum: 0
          maximum: 1
        bgwriter_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        bgwriter_lru_maxpages:
          type: integer
          minimum: 0
          maximum: 1073741823
        hot_standby_feedback:
          type: boolean
        max_standby_streaming_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        random_page_cost:
          type: number
          minimum: 0
          maximum: 1000000
        seq_page_cost:
          type: number
          minimum: 0
          maximum: 1000000
        effective_io_concurrency:
          type: integer
          minimum: 0
          maximum: 1000
        maintenance_io_concurrency:
          type: integer
          minimum: 0
          maximum: 1000
        default_statistics_target:
          type: integer
          minimum: 1
          maximum: 10000
        max_parallel_workers:
          type: integer
          minimum: 0
          maximum: 1024
        max_parallel_workers_per_gather:
          type: integer
          minimum: 0
          maximum: 1024
        max_parallel_maintenance_workers:
          type: integer
          minimum: 0
          maximum: 1024
        jit:
          type: boolean
        autovacuum:
          type: boolean
        autovacuum_naptime:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        autovacuum_vacuum_cost_delay:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        autovacuum_vacuum_cost_limit:
          type: integer
          minimum: -1
          maximum: 10000
        autovacuum_vacuum_scale_factor:
          type: number
          minimum: 0
          maximum: 100
        autovacuum_vacuum_threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        autovacuum_analyze_scale_factor:
          type: number
          minimum: 0
          maximum: 100
        autovacuum_analyze_threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        statement_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        lock_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        deadlock_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        idle_in_transaction_session_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        idle_session_timeout:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_idle:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_interval:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        tcp_keepalives_count:
          type: integer
          minimum: 0
          maximum: 2147483647
        default_transaction_isolation:
          type: string
          values:
            - read committed
            - repeatable read
            - serializable
        timezone:
          type: string
        datestyle:
          type: string
        log_line_prefix:
          type: string
        log_timezone:
          type: string
        log_statement:
          type: string
          values:
            - none
            - ddl
            - mod
            - all
        log_min_duration_statement:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        log_autovacuum_min_duration:
          type: string
          pattern: -1|[0-9]+ ?(us|ms|s|min|h|d)?
          example: 30s
        log_temp_files:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
        log_checkpoints:
          type: boolean
        log_connections:
          type: boolean
        log_disconnections:
          type: boolean
        log_lock_waits:
          type: boolean
        track_io_timing:
          type: boolean
        track_functions:
          type: string
          values:
            - none
            - pl
            - all
        autovacuum_worker_slots:
          type: integer
          minimum: 1
          maximum: 262143
          restart: true
        autovacuum_vacuum_max_threshold:
          type: integer
          minimum: -1
          maximum: 2147483647
        io_workers:
          type: integer
          minimum: 1
          maximum: 32
        io_combine_limit:
          type: string
          pattern: -1|[0-9]+ ?(B|kB|MB|GB|TB)?
          example: 256MB
      extensions:
        - btree_gin
        - btree_gist
        - citext
        - cube
        - fuzzystrmatch
        - hstore
        - intarray
        - isn
        - ltree
        - pg_stat_statements
        - pg_trgm
        - pgcrypto
        - tablefunc
        - unaccent
        - uuid-ossp
      grantableRoles:
        - pg_monitor
        - pg_read_all_data
