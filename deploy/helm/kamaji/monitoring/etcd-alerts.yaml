# Prometheus alert rules on the metrics of the chart's etcd. The job is named after its client Service.
groups:
  - name: kamaji-etcd
    rules:
      - alert: KamajiEtcdNoLeader
        expr: >-
          min by (pod) (etcd_server_has_leader{job="kamaji-etcd-client"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "etcd member {{ $labels.pod }} has no leader."
          description: "It is cut off from the others, or a majority is down and no tenant can write."
          runbook: docs/runbooks/etcd-quorum-lost.md
      - alert: KamajiEtcdMemberDown
        expr: >-
          min by (pod) (up{job="kamaji-etcd-client"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "etcd member {{ $labels.pod }} cannot be scraped."
          description: "The loss of another may cost the quorum. Read the state and the log of its pod."
          runbook: docs/runbooks/etcd-member-down.md
      - alert: KamajiEtcdSlowDisk
        expr: >-
          histogram_quantile(0.99, sum by (pod, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "etcd member {{ $labels.pod }} takes over half a second to write its log."
          description: "Every tenant waits for this disk, and elections may follow. Give it a faster volume."
          runbook: docs/runbooks/etcd-member-down.md
