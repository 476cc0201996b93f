# Three Valkey members on three nodes. Only `engine` is required.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: sessions
spec:
  engine: valkey
  version: '9'
  components:
    valkey:
      replicas: 3
      storage:
        size: 1Gi
      resources:
        requests: { cpu: 100m, memory: 384Mi }
      parameters:
        maxmemory: 128mb
        maxmemory-policy: volatile-lru
