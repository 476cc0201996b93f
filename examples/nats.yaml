# Three JetStream cores, and two leaves that take the clients. Without `leaf`, clients connect to the cores.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: events
spec:
  engine: nats
  version: '2.9'
  components:
    core:
      replicas: 3
      storage:
        size: 4Gi
      resources:
        requests: { cpu: 100m, memory: 256Mi }
      parameters:
        max_memory_store: 67108864
    leaf:
      replicas: 2
      update:
        maxSurge: 100%
      parameters:
        max_connections: 10000
