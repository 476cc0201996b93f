# Written by `npm run generate`. Edit the TypeScript under src/.
scrape_configs:
  - job_name: baton-operator
    honor_labels: true
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names:
            - baton-system
        selectors:
          - role: pod
            label: app.kubernetes.io/name=baton-operator
    relabel_configs:
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        regex: metrics
        action: keep
      - source_labels:
          - __meta_kubernetes_namespace
        target_label: namespace
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_name
        target_label: pod
        regex: (.+)
        replacement: $1
  - job_name: baton-members
    honor_labels: false
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - role: pod
            label: app.kubernetes.io/managed-by=baton
    relabel_configs:
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        regex: baton-status
        action: keep
      - source_labels:
          - __meta_kubernetes_namespace
        target_label: namespace
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_name
        target_label: pod
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_member_set
        target_label: kind
        regex: (.+)
        replacement: MemberSet
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_member_set
        target_label: name
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_cluster
        target_label: kind
        regex: (.+)
        replacement: Cluster
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_cluster
        target_label: name
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_rbd_mirror
        target_label: kind
        regex: (.+)
        replacement: RbdMirror
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_rbd_mirror
        target_label: name
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_member_set
        target_label: component
        regex: (.+)
        replacement: $1
      - source_labels:
          - __meta_kubernetes_pod_label_baton_dev_component
        target_label: component
        regex: (.+)
        replacement: $1
