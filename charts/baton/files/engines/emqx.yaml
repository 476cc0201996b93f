# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: emqx
spec:
  defaultVersion: "6.2"
  versions:
    - version: 6.2.1
      image: docker.io/emqx/emqx:6.2.1
    - version: 6.2.2
      image: docker.io/emqx/emqx:6.2.2
  components:
    core:
      driver: emqx
      command:
        - /opt/emqx/bin/emqx
      port: 1883
      user: 1000
      application:
        type: mqtt
        scheme: mqtt
        username: app
      parameters:
        evacuation.conn_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.sess_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.wait_health_check:
          type: integer
          minimum: 0
          maximum: 86400
        evacuation.wait_takeover:
          type: integer
          minimum: 0
          maximum: 86400
        node.max_ports:
          type: integer
          minimum: 1024
          maximum: 134217727
          restart: true
        node.dist_buffer_size:
          type: integer
          minimum: 1
          maximum: 2097151
          restart: true
        mqtt.max_packet_size:
          type: string
          pattern: "[1-9][0-9]{0,5}(KB|MB)"
          example: 1MB
        mqtt.max_qos_allowed:
          type: integer
          minimum: 0
          maximum: 2
        mqtt.max_inflight:
          type: integer
          minimum: 1
          maximum: 65535
        mqtt.max_mqueue_len:
          type: integer
          minimum: 0
          maximum: 10000000
        mqtt.session_expiry_interval:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        mqtt.idle_timeout:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        mqtt.retain_available:
          type: boolean
        mqtt.wildcard_subscription:
          type: boolean
        mqtt.shared_subscription:
          type: boolean
        retainer.max_payload_size:
          type: string
          pattern: "[1-9][0-9]{0,5}(KB|MB)"
          example: 1MB
        retainer.msg_expiry_interval:
          type: string
          pattern: (0|[1-9][0-9]{0,5})(ms|s|m|h|d)
          example: 2h
        flapping_detect.enable:
          type: boolean
        log.console.level:
          type: string
          values:
            - info
            - notice
            - warning
            - error
    replicant:
      driver: emqx-replicant
      dependsOn: core
      command:
        - /opt/emqx/bin/emqx
      port: 1883
      user: 1000
      parameters:
        evacuation.conn_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.sess_evict_rate:
          type: integer
          minimum: 1
          maximum: 1000000
        evacuation.wait_health_check:
          type: integer
          minimum: 0
          maximum: 86400
        evacuation.wait_takeover:
          type: integer
          minimum: 0
          maximum: 86400
        node.max_ports:
          type: integer
          minimum: 1024
          maximum: 134217727
          restart: true
        node.dist_buffer_size:
          type: integer
          minimum: 1
          maximum: 2097151
          restart: true
