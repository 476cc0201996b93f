# A MemberSet written directly: three etcd members under the command driver.
# etcd's image has no shell, so the shell actions run in another. The members are fixed, since there is no memberJoin.
apiVersion: v1
kind: Secret
metadata:
  name: registry-root
  labels: { baton.dev/watch: 'true' }
# etcd asks for these once you have added this user and run `etcdctl auth enable`.
stringData: { username: root, password: change-me }
---
apiVersion: baton.dev/v1alpha1
kind: MemberSet
metadata:
  name: registry
spec:
  replicas: 3
  port: 2379
  credentials: { secretName: registry-root }
  roles:
    - { name: leader, leader: true }
    - { name: follower, access: ReadWrite }
  services:
    - { name: followers, roles: [follower] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        resources: { requests: { storage: 1Gi } }
  template:
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: engine
          image: quay.io/coreos/etcd:v3.4.23
          command:
            - /usr/local/bin/etcd
            - --name=$(BATON_MEMBER)
            - --data-dir=$(BATON_DATA_DIRECTORY)
            - --listen-client-urls=http://0.0.0.0:2379
            - --listen-peer-urls=http://0.0.0.0:2380
            - --advertise-client-urls=http://$(BATON_HOST):2379
            - --initial-advertise-peer-urls=http://$(BATON_HOST):2380
            - --initial-cluster-token=$(BATON_DATASET)
            - "--initial-cluster=\
              registry-0=http://registry-0.$(BATON_DOMAIN):2380,\
              registry-1=http://registry-1.$(BATON_DOMAIN):2380,\
              registry-2=http://registry-2.$(BATON_DOMAIN):2380"
            - --pre-vote
  actions:
    roleProbe:
      image: baton.local/etcd-tools:3.4.23
      exec:
        command:
          - bash
          - -ec
          - |
            status=$(etcdctl endpoint status)
            IFS=, read -r _ _ _ _ leads _ term _ _ errors <<< "${status// /}"
            if [[ $errors ]]; then echo "$status"; exit 1
            elif [[ $leads == true ]]; then echo "leader $term"
            else echo "follower $term"; fi
    # This makes a read through the log, so it succeeds only on a member that has caught up.
    logSync:
      http: { port: 2379, path: /health }
    switchover:
      image: baton.local/etcd-tools:3.4.23
      exec:
        command:
          - bash
          - -ec
          - |
            id=$(etcdctl member list | grep -F "//$BATON_TARGET_HOST:" | cut -d, -f1)
            ETCDCTL_USER=$BATON_USERNAME:$BATON_PASSWORD etcdctl move-leader "$id"
