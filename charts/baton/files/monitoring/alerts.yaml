# Written by `npm run generate`. Edit the TypeScript under src/.
groups:
  - name: baton-operator
    rules:
      - alert: BatonOperatorDown
        expr: absent(baton_operator_active{namespace="baton-system"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No operator works, so nothing fails over, and most other alerts are silent
          description: Read the operator's log.
          runbook_url: docs/troubleshooting.md#batonoperatordown
      - alert: BatonReconcileErrors
        expr: sum by (namespace, queue) (rate(baton_operator_reconciles_total{namespace="baton-system",result="error"}[10m])) /
          sum by (namespace, queue) (rate(baton_operator_reconciles_total{namespace="baton-system"}[10m])) > 0.1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the reconciles of {{ $labels.queue }} fail"
          description: Read the operator's log.
          runbook_url: docs/troubleshooting.md#batonreconcileerrors
      - alert: BatonQueueBacklog
        expr: sum by (namespace, queue) (baton_operator_queue_depth{namespace="baton-system"}) > 100
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} objects wait in the queue {{ $labels.queue }}"
          description: Read the operator's log.
          runbook_url: docs/troubleshooting.md#batonqueuebacklog
  - name: baton
    rules:
      - alert: BatonUnavailable
        expr: (max by (namespace, kind, name) (baton_condition{condition="Available"}) == 0 and max by (namespace, kind, name)
          (baton_has_been_ready) == 1 unless (max by (namespace, kind, name)
          (baton_phase{phase=~"Creating|Stopping|Stopped|Deleting"}) or max by (namespace, kind, name)
          (baton_condition{condition="Ready",reason="Starting"}) or max by (namespace, kind, name)
          (baton_condition{condition="Available",reason=~"CephNotReady|CephUpgrading"}) == 0)) or max by (namespace,
          kind, name)
          (baton_condition{condition="Available",reason=~"MixedDatasets|NewerFormat|DataLost|LeaderDisputed"}) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} does not serve: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"Available\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonunavailable
      - alert: BatonDegraded
        expr: (max by (namespace, kind, name) (baton_condition{condition="Degraded"}) == 1) unless ((max by (namespace, kind,
          name) (baton_condition{condition="Available"}) == 0 and max by (namespace, kind, name) (baton_has_been_ready)
          == 1 unless (max by (namespace, kind, name) (baton_phase{phase=~"Creating|Stopping|Stopped|Deleting"}) or max
          by (namespace, kind, name) (baton_condition{condition="Ready",reason="Starting"}) or max by (namespace, kind,
          name) (baton_condition{condition="Available",reason=~"CephNotReady|CephUpgrading"}) == 0)) or max by
          (namespace, kind, name)
          (baton_condition{condition="Available",reason=~"MixedDatasets|NewerFormat|DataLost|LeaderDisputed"}) == 0)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is degraded: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"Degraded\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batondegraded
      - alert: BatonStalled
        expr: max by (namespace, kind, name) (baton_condition{condition="Stalled"}) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} waits for you: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"Stalled\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonstalled
      - alert: BatonChangeIsSlow
        expr: max by (namespace, kind, name) (baton_phase{phase=~"Creating|Updating|Stopping|Deleting"}) unless (max by
          (namespace, kind, name) (baton_condition{condition="Stalled"}) == 1)
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has been changing for an hour: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"UpToDate\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonchangeisslow
      - alert: BatonOperationBlocked
        expr: max by (namespace, kind, name) (baton_operations_open{state="Blocked"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: An Operation on {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is blocked
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonoperationblocked
      - alert: BatonLeaderFlapping
        expr: round(sum by (namespace, kind, name) (increase(baton_leader_changes_total{change=~"failover|election"}[30m]))) >=
          3
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has lost its leader {{ $value }} times in 30
            minutes"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonleaderflapping
      - alert: BatonReplicationLag
        expr: max by (namespace, kind, name, member) (baton_member_lag_bytes) > 256 * 1024 * 1024
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.member }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is {{ $value |
            humanize1024 }}B behind"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonreplicationlag
      - alert: BatonVolumeFilling
        expr: max by (namespace, kind, name) (baton_condition{condition="DiskPressure"}) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is short of disk: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"DiskPressure\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonvolumefilling
      - alert: BatonVolumeAlmostFull
        expr: max by (namespace, kind, name, pod) (baton_member_volume_used_bytes / baton_member_volume_size_bytes) > 0.95
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The volume of {{ $labels.pod }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is {{ $value |
            humanizePercentage }} full
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonvolumealmostfull
      - alert: BatonAtRisk
        expr: max by (namespace, kind, name, condition) (baton_condition{condition=~"DataAtRisk|NodeShared|DrainBlocked"}) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has {{ $labels.condition }}: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name $labels.condition | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonatrisk
      - alert: BatonBackupsAtRisk
        expr: max by (namespace, kind, name) (baton_condition{condition="BackupsAtRisk"}) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The backups of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} are at risk: {{ with printf
            \"baton_condition{namespace='%s',kind='%s',name='%s',condition='%s'}\" $labels.namespace $labels.kind
            $labels.name \"BackupsAtRisk\" | query }}{{ . | first | label \"reason\" }}{{ end }}"
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonbackupsatrisk
      - alert: BatonBackupOverdue
        expr: time() - max by (namespace, kind, name) (baton_backup_due_timestamp_seconds) > 6 * 3600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A backup of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} was due {{ $value | humanizeDuration
            }} ago
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonbackupoverdue
      - alert: BatonCertificateExpiring
        expr: min by (namespace, kind, name, certificate) ((baton_certificate_expiry_timestamp_seconds - time()) <
          (baton_certificate_expiry_timestamp_seconds - baton_certificate_start_timestamp_seconds) / 15)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.certificate }} certificate of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has
            {{ $value | humanizeDuration }} left
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batoncertificateexpiring
      - alert: BatonMirrorSplitBrain
        expr: max by (namespace, kind, name, pool) (baton_mirror_pool_images{state="split_brain"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has {{ $value }}
            images in split-brain
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonmirrorsplitbrain
      - alert: BatonMirrorStale
        expr: max by (namespace, kind, name, pool) (baton_mirror_pool_images{state="stale"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} has {{ $value }}
            images that are not being mirrored
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonmirrorstale
      - alert: BatonMirrorLagging
        expr: max by (namespace, kind, name, pool) (baton_mirror_pool_lag_seconds > 900 or baton_mirror_pool_lag_entries >
          100000)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The copies in pool {{ $labels.pool }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} do not
            keep up
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonmirrorlagging
      - alert: BatonMirrorCopyIsOld
        expr: time() - max by (namespace, kind, name, pool) (baton_mirror_pool_oldest_copy_timestamp_seconds) > 25 * 3600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A copy in pool {{ $labels.pool }} of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is {{ $value
            | humanizeDuration }} old
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonmirrorcopyisold
      - alert: BatonMemberNotScraped
        expr: count by (namespace, kind, name) (up{job=~"(.*/)?baton-members"} == 0) and max by (namespace, kind, name)
          (baton_condition{condition="Ready"}) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Prometheus cannot scrape {{ $value }} members of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }},
            so some alerts are silent
          description: "Run: baton status {{ $labels.kind }}/{{ $labels.name }} -n {{ $labels.namespace }}"
          runbook_url: docs/troubleshooting.md#batonmembernotscraped
