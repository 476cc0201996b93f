apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: { name: shop, labels: { team: web } }
spec:
  instances: 3
  imageName: registry.example.com/postgresql:15.20-bookworm
  storage: { size: 5Gi }
  postgresql: { parameters: { work_mem: 8MB } }
  bootstrap: { initdb: { database: shop, secret: { name: shop-login } } }
  backup:
    retentionPolicy: 2m
    barmanObjectStore:
      destinationPath: s3://backups/shop
      s3Credentials:
        accessKeyId: { name: s3, key: AWS_ACCESS_KEY_ID }
        secretAccessKey: { name: s3, key: AWS_SECRET_ACCESS_KEY }
---
apiVersion: postgresql.cnpg.io/v1
kind: ScheduledBackup
metadata: { name: shop-nightly }
spec: { schedule: 0 30 2 * * *, cluster: { name: shop } }
---
apiVersion: apps.kubeblocks.io/v1
kind: Cluster
metadata: { name: cache }
spec:
  terminationPolicy: DoNotTerminate
  componentSpecs:
    - { name: redis, componentDef: valkey-9, serviceVersion: 9.1.0, replicas: 2 }
---
apiVersion: operations.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: { name: grow }
spec:
  clusterName: cache
  type: HorizontalScaling
  horizontalScaling: [{ componentName: redis, scaleOut: { replicaChanges: 1 } }]
---
apiVersion: apps.emqx.io/v3beta1
kind: EMQX
metadata: { name: mq }
spec:
  image: emqx/emqx:6.2.2
  config: { roots: { license: { key: evaluation } } }
  coreTemplate: { spec: { replicas: 3 } }
  replicantTemplate: { spec: { replicas: 4 } }
---
apiVersion: apps.emqx.io/v2beta1
kind: Rebalance
metadata: { name: even }
spec: { instanceName: mq, rebalanceStrategy: { connEvictRate: 20 } }
---
apiVersion: ceph.rook.io/v1
kind: CephRBDMirror
metadata: { name: far }
spec: { count: 2 }
---
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata: { name: disks }
spec: { mirroring: { enabled: true, peers: { secretNames: [site-b] } } }
