# Written by `npm run generate`. Edit the TypeScript under src/.
operator:
  selector:
    matchLabels:
      app.kubernetes.io/name: baton-operator
  podMetricsEndpoints:
    - port: metrics
      honorLabels: true
      relabelings: []
members:
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: baton
  podMetricsEndpoints:
    - port: baton-status
      honorLabels: false
      relabelings:
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_member_set
          regex: (.+)
          targetLabel: kind
          replacement: MemberSet
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_member_set
          regex: (.+)
          targetLabel: name
          replacement: $1
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_cluster
          regex: (.+)
          targetLabel: kind
          replacement: Cluster
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_cluster
          regex: (.+)
          targetLabel: name
          replacement: $1
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_rbd_mirror
          regex: (.+)
          targetLabel: kind
          replacement: RbdMirror
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_rbd_mirror
          regex: (.+)
          targetLabel: name
          replacement: $1
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_member_set
          regex: (.+)
          targetLabel: component
          replacement: $1
        - sourceLabels:
            - __meta_kubernetes_pod_label_baton_dev_component
          regex: (.+)
          targetLabel: component
          replacement: $1
