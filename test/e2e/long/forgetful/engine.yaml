# Three memcached servers that share nothing and store nothing, so that the conformance suite has something to fail.
apiVersion: baton.dev/v1alpha1
kind: Engine
metadata:
  name: forgetful
spec:
  defaultVersion: '1'
  versions:
    - version: '1.6'
      image: baton.local/forgetful:1.6
  components:
    cache:
      command: [memcached]
      port: 11211
      user: 1000
