# The operator's image, which also carries the agent into every member's pod. None is published yet.
image:
  repository: ''
  tag: ''

# One works, and the others stand by on other nodes.
replicas: 2

# These suit 100 Clusters. docs/performance.md says what more take.
resources:
  requests: { cpu: 50m, memory: 128Mi }
