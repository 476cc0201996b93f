# Written by `npm run generate`. Edit the TypeScript under src/.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: etcd
spec:
  defaultVersion: "3.4"
  versions:
    - version: 3.4.23
      image: quay.io/coreos/etcd:v3.4.23
  components:
    etcd:
      driver: etcd
      command:
        - /usr/local/bin/etcd
      env:
        - name: ETCDCTL_ENDPOINTS
          value: https://localhost:2378
        - name: ETCDCTL_CACERT
          value: /run/baton/keyring/ca.crt
        - name: ETCDCTL_CERT
          value: /run/baton/keyring/tls.crt
        - name: ETCDCTL_KEY
          value: /run/baton/keyring/tls.key
      port: 2379
      user: 1000
      application:
        type: etcd
        scheme: http
        username: app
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
        - ETCDCTL_PASSWORD
        - ETCDCTL_USER=app
        - /usr/local/bin/etcdctl
      parameters:
        quota-backend-bytes:
          type: integer
          minimum: 16777216
          maximum: 8589934592
          restart: true
        auto-compaction-retention:
          type: string
          pattern: 0|[1-9][0-9]{0,3}[mh]
          example: 30m
          restart: true
        snapshot-count:
          type: integer
          minimum: 100
          maximum: 1000000
          restart: true
        heartbeat-interval:
          type: integer
          minimum: 10
          maximum: 200
          restart: true
        election-timeout:
          type: integer
          minimum: 1000
          maximum: 50000
          restart: true
        max-request-bytes:
          type: integer
          minimum: 1048576
          maximum: 10485760
          restart: true
        max-txn-ops:
          type: integer
          minimum: 128
          maximum: 65536
          restart: true
        log-level:
          type: string
          values:
            - info
            - warn
            - error
          restart: true
