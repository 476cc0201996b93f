# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: valkey
spec:
  defaultVersion: "9"
  versions:
    - version: 9.0.3
      image: docker.io/valkey/valkey:9.0.3
    - version: 9.1.0
      image: docker.io/valkey/valkey:9.1.0
  components:
    valkey:
      driver: valkey
      command:
        - valkey-server
      env:
        - name: PATH
          value: /run/baton/bin:/usr/local/bin:/usr/bin:/bin
      port: 6379
      user: 999
      application:
        type: redis
        scheme: redis
        username: default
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
        - VALKEYCLI_AUTH
        - /usr/local/bin/valkey-cli
        - -s
        - /run/baton/valkey.sock
      parameters:
        io-threads:
          type: integer
          minimum: 1
          maximum: 128
          restart: true
        tcp-backlog:
          type: integer
          minimum: 0
          maximum: 2147483647
          restart: true
        maxmemory:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        maxmemory-policy:
          type: string
          values:
            - noeviction
            - allkeys-lru
            - allkeys-lfu
            - allkeys-random
            - volatile-lru
            - volatile-lfu
            - volatile-random
            - volatile-ttl
        maxmemory-samples:
          type: integer
          minimum: 1
          maximum: 64
        maxmemory-eviction-tenacity:
          type: integer
          minimum: 0
          maximum: 100
        maxmemory-clients:
          type: string
          pattern: "[0-9]+(%|[kKmMgG]?[bB]?)"
          example: 10%
        lfu-decay-time:
          type: integer
          minimum: 0
          maximum: 2147483647
        lfu-log-factor:
          type: integer
          minimum: 0
          maximum: 2147483647
        active-expire-effort:
          type: integer
          minimum: 1
          maximum: 10
        activedefrag:
          type: boolean
        lazyfree-lazy-eviction:
          type: boolean
        lazyfree-lazy-expire:
          type: boolean
        lazyfree-lazy-server-del:
          type: boolean
        lazyfree-lazy-user-del:
          type: boolean
        lazyfree-lazy-user-flush:
          type: boolean
        appendfsync:
          type: string
          values:
            - everysec
            - always
        auto-aof-rewrite-min-size:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        auto-aof-rewrite-percentage:
          type: integer
          minimum: 0
          maximum: 2147483647
        repl-backlog-size:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        maxclients:
          type: integer
          minimum: 64
          maximum: 2147483647
        timeout:
          type: integer
          minimum: 0
          maximum: 2147483647
        tcp-keepalive:
          type: integer
          minimum: 0
          maximum: 2147483647
        client-query-buffer-limit:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        client-output-buffer-limit:
          type: string
          pattern: ((normal|replica|pubsub)( [0-9]+[kmg]?b?){2} [0-9]+( |$))+
          example: replica 1gb 256mb 60
        proto-max-bulk-len:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        busy-reply-threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        tracking-table-max-keys:
          type: integer
          minimum: 0
          maximum: 2147483647
        notify-keyspace-events:
          type: string
          pattern: "[KEg$lshzxetdmnA]*"
          example: Ex
        hash-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        hash-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        list-max-listpack-size:
          type: integer
          minimum: -5
          maximum: 2147483647
        list-compress-depth:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-intset-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        set-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        zset-max-listpack-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        zset-max-listpack-value:
          type: integer
          minimum: 0
          maximum: 2147483647
        stream-node-max-bytes:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        stream-node-max-entries:
          type: integer
          minimum: 0
          maximum: 2147483647
        hll-sparse-max-bytes:
          type: string
          pattern: "[0-9]+([kKmMgG]?[bB]?)"
          example: 256mb
        loglevel:
          type: string
          values:
            - debug
            - verbose
            - notice
            - warning
        latency-monitor-threshold:
          type: integer
          minimum: 0
          maximum: 2147483647
        commandlog-execution-slower-than:
          type: integer
          minimum: -1
          maximum: 2147483647
        commandlog-slow-execution-max-len:
          type: integer
          minimum: 0
          maximum: 2147483647
