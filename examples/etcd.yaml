# Three etcd members on three nodes. Only `engine` is required.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: config
spec:
  engine: etcd
  version: '3.4'
  components:
    etcd:
      replicas: 3
      storage:
        size: 4Gi
      resources:
        requests: { cpu: 100m, memory: 256Mi }
      parameters:
        quota-backend-bytes: 1073741824
        auto-compaction-retention: 30m
