# Three EMQX cores with volumes, and three replicants that take the clients.
apiVersion: v1
kind: Secret
metadata:
  name: broker-config
  labels: { baton.dev/watch: 'true' }
stringData:
  # More than one node needs a licence. This is the vendor's trial, for 25 sessions.
  license.key: evaluation
  broker.conf: |
    listeners.ws.default.bind = 8083
---
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: broker
spec:
  engine: emqx
  version: '6.2'
  components:
    core:
      replicas: 3
      storage:
        size: 4Gi
      configFrom:
        - secretRef: { name: broker-config }
      parameters:
        mqtt.session_expiry_interval: 12h
    replicant:
      replicas: 3
      update: { maxSurge: 100% }
      parameters:
        evacuation.wait_takeover: 30
