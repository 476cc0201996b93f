apiVersion: baton.dev/v1alpha1
kind: Operation
metadata:
  name: restart-orders
spec:
  target: { name: orders }
  restart: {}
  ttlSecondsAfterFinished: 86400
