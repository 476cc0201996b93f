# The operator's image, which also carries the agent into every member's pod. None is published yet.
image:
  repository: ''
  tag: '' # In quotes. To pin a digest, write TAG@sha256:DIGEST.

# Put before every image, the engines' too: mirror.example.com/all gives mirror.example.com/all/docker.io/library/postgres.
registry: ''
# Names of Secrets, for every pod. Each has to exist in this namespace, and in every namespace that has a Cluster.
pullSecrets: []

# The namespaces to serve. With none it serves all.
watchNamespaces: []
# Whether this release has what all operators share: the Engines, the policies, the users' roles and the CRDs' upgrade.
shared: true

# Further versions of a built-in Engine, by its name, or a further Engine with `from`. docs/install.md has an example.
engines: {}

certificates: {} # lifetime: 365d, authorityLifetime: 3650d, clusterDomain: cluster.local
# Leaves uids and groups out of pods, for admission that assigns them, as OpenShift's does.
assignedUsers: false
# How many Clusters may be restarting their members at once. Failovers and node drains never wait.
maxConcurrentRollouts: 10

# docs/monitoring.md explains these. The first two need the Prometheus operator's CRDs.
monitoring:
  podMonitors: false
  alerts: false
  grafanaDashboard: false # A ConfigMap for Grafana's sidecar.
  labels: {} # For all three, such as the one by which your Prometheus selects them.
  docsUrl: '' # Where your people can read the folder docs/. Each alert links to its entry there.

# One works, and the others stand by on other nodes.
replicas: 2
# These suit 75 Clusters. docs/performance.md says what more take.
resources:
  requests: { cpu: 50m, memory: 128Mi }
scheduling: {} # nodeSelector, affinity, tolerations, priorityClassName
