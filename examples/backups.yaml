# For the lab, after `npm run lab -- s3 up`.
apiVersion: baton.dev/v1alpha1
kind: Cluster
metadata:
  name: ledger
spec:
  engine: postgres
  backup:
    repository:
      s3: { endpoint: 'http://10.90.0.1:8333', bucket: backups, prefix: shop, secretName: s3 }
    schedule: '0 3 * * *'
    timeZone: Europe/Berlin
    retention: 14d
