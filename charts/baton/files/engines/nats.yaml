# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: nats
spec:
  defaultVersion: "2.9"
  versions:
    - version: 2.9.10
      image: docker.io/library/nats:2.9.10
  components:
    core:
      driver: nats
      command:
        - /nats-server
      port: 4222
      user: 1000
      application:
        type: nats
        scheme: nats
        username: app
      parameters:
        ping_interval:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
          restart: true
        ping_max:
          type: integer
          minimum: 1
          maximum: 100
          restart: true
        write_deadline:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
          restart: true
        max_control_line:
          type: integer
          minimum: 1024
          maximum: 65536
          restart: true
        debug:
          type: boolean
          restart: true
        max_payload:
          type: integer
          minimum: 65536
          maximum: 8388608
          restart: true
        max_pending:
          type: integer
          minimum: 8388608
          maximum: 1073741824
          restart: true
        max_subscriptions:
          type: integer
          minimum: 0
          maximum: 100000000
          restart: true
        max_memory_store:
          type: integer
          minimum: 0
          maximum: 1099511627776
          restart: true
        max_file_store:
          type: integer
          minimum: 1048576
          maximum: 1125899906842624
          restart: true
        allow_lossy_moves:
          type: boolean
    leaf:
      driver: nats-leaf
      dependsOn: core
      command:
        - /nats-server
      port: 4222
      user: 1000
      parameters:
        ping_interval:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
        ping_max:
          type: integer
          minimum: 1
          maximum: 100
        write_deadline:
          type: string
          pattern: "[1-9][0-9]{0,2}[sm]"
          example: 10s
        max_control_line:
          type: integer
          minimum: 1024
          maximum: 65536
        debug:
          type: boolean
        max_payload:
          type: integer
          minimum: 65536
          maximum: 8388608
          restart: true
        max_pending:
          type: integer
          minimum: 8388608
          maximum: 1073741824
          restart: true
        max_subscriptions:
          type: integer
          minimum: 0
          maximum: 100000000
          restart: true
        max_connections:
          type: integer
          minimum: 16
          maximum: 1000000
