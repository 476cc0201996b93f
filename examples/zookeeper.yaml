# Three ZooKeeper members. Apply zookeeper-engine.yaml first.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: locks
spec:
  engine: zookeeper
  components:
    zookeeper:
      replicas: 3
      storage:
        size: 1Gi
      resources:
        requests: { cpu: 100m, memory: 256Mi }
      parameters:
        maxClientCnxns: 200
