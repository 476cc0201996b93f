apiVersion: workloads.kubeblocks.io/v1alpha1
kind: ReplicatedStateMachine
metadata: { name: notes-kv }
spec:
  replicas: 3
  serviceName: notes-kv
  service: { spec: { ports: [{ name: client, port: 2379 }] } }
  memberUpdateStrategy: Serial
  roles:
    - { name: leader, isLeader: true }
    - { name: follower, accessMode: Readonly }
  roleProbe: { builtinHandlerName: etcd, timeoutSeconds: 3 }
  membershipReconfiguration:
    switchoverAction:
      image: baton.local/etcd-tools:3.4.23
      command:
        - bash
        - -ec
        - etcdctl --endpoints "$KB_RSM_LEADER_HOST:$KB_RSM_SERVICE_PORT" move-leader "$(etcdctl member list | grep -F " ${KB_RSM_TARGET_HOST%%.*}," | cut -d, -f1)"
  template:
    spec:
      securityContext: { runAsUser: 1000 }
      containers:
        - name: etcd
          image: quay.io/coreos/etcd:v3.4.23
          env:
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
          command: [/usr/local/bin/etcd]
          args:
            - --name=$(POD)
            - --data-dir=/var/lib/kv/etcd
            - --listen-client-urls=http://0.0.0.0:2379
            - --advertise-client-urls=http://$(POD):2379
            - --listen-peer-urls=http://0.0.0.0:2380
            - --initial-advertise-peer-urls=http://$(POD).notes-kv-members:2380
            - --initial-cluster=notes-kv-0=http://$(KB_RSM_0_HOSTNAME):2380,notes-kv-1=http://$(KB_RSM_1_HOSTNAME):2380,notes-kv-2=http://$(KB_RSM_2_HOSTNAME):2380
          volumeMounts: [{ name: data, mountPath: /var/lib/kv }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps.kubeblocks.io/v1alpha1
kind: OpsRequest
metadata: { name: notes-restart }
spec: { clusterRef: notes, type: Restart, restart: [{ componentName: kv }] }
