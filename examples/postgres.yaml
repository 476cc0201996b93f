# Three PostgreSQL members on three nodes. Only `engine` is required.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  engine: postgres
  version: '15'
  components:
    postgres:
      replicas: 3
      storage:
        size: 1Gi
      resources:
        requests: { cpu: 100m, memory: 256Mi }
      parameters:
        max_connections: 100
        log_min_duration_statement: 1s
