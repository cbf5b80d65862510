# Prometheus alert rules. Each names its runbook, as a path in the operator's repository.
groups:
  - name: kamaji
    rules:
      - alert: KamajiOperatorDown
        expr: >-
          absent(kamaji_tenant_control_planes_current)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No operator is leading, or none is scraped."
          description: "Tenants keep serving, but nothing is renewed or changed. Check the operator's pods and logs, then the scrape target."
          runbook: docs/runbooks/operator-down.md
      - alert: KamajiTenantNotReady
        expr: >-
          max by (tcp_namespace, tcp_name) (kamaji_tenant_control_plane_condition{condition="Ready",status!="True",reason!="Sleeping"})
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} is not Ready."
          description: "Run kubectl kamaji status -n {{ $labels.tcp_namespace }} {{ $labels.tcp_name }}, which names the cause."
          runbook: docs/runbooks/tenant-not-ready.md
      - alert: KamajiWakersDown
        expr: >-
          count(kamaji_tenant_asleep_since_timestamp_seconds) > 0 and max(kamaji_wakers_ready) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No waker is ready, so no request wakes the {{ $value }} sleeping tenants."
          description: "Check the wakers' pods. Meanwhile, kubectl kamaji wake still works."
          runbook: docs/runbooks/wakers-down.md
      - alert: KamajiTenantChangeStuck
        expr: >-
          max by (tcp_namespace, tcp_name, condition) (kamaji_tenant_control_plane_condition{condition=~"SecretsEncrypted|CARotated|ServiceAccountKeyRotated|NetworkPolicyApplied",status!="True",reason!="Sleeping"})
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.condition }} of tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} has been waiting for a day."
          description: "Read that condition's message. A CA rotation waits for its workers and for kubectl kamaji rotate ca --finish."
          runbook: docs/runbooks/change-stuck.md
      - alert: KamajiDataStoreUnreachable
        expr: >-
          max by (datastore_name) (kamaji_datastore_condition{condition="DataStoreReachable",status="False"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "DataStore {{ $labels.datastore_name }} does not answer."
          description: "Its tenants are probably down. Read kubectl describe datastore {{ $labels.datastore_name }}, and bring the store back."
          runbook: docs/runbooks/datastore-unreachable.md
      - alert: KamajiDataStoreUnhealthy
        expr: >-
          max by (datastore_name, condition) (kamaji_datastore_condition{condition=~"DataStoreValidation|DataStoreWritable|DataStoreSupported|DataStoreAlarmFree|DataStoreAuthEnabled|DataStoreIsolatesTenants",status="False"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.condition }} of DataStore {{ $labels.datastore_name }} is False."
          description: "Read that condition in kubectl describe datastore {{ $labels.datastore_name }}. A full etcd takes no writes until it has room again and its alarm is cleared."
          runbook: docs/runbooks/datastore-unhealthy.md
      - alert: KamajiDataStoreFillingUp
        expr: >-
          max by (datastore_name) (kamaji_datastore_in_use_bytes / kamaji_datastore_quota_bytes) > 0.6
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "DataStore {{ $labels.datastore_name }} has used 60% of its quota."
          description: "At 100% all its tenants stop writing. Move tenants away, or give it larger volumes and a higher quota."
          runbook: docs/runbooks/datastore-full.md
      - alert: KamajiDataStoreNearlyFull
        expr: >-
          max by (datastore_name) (kamaji_datastore_condition{condition="DataStoreHasRoom",status="False"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "DataStore {{ $labels.datastore_name }} has used 80% of its quota."
          description: "Compaction has not helped, or is turned off. At 100% all its tenants stop writing."
          runbook: docs/runbooks/datastore-full.md
      - alert: KamajiDataStoreMemberUnhealthy
        expr: >-
          max by (datastore_name) (kamaji_datastore_condition{condition="DataStoreMembersHealthy",status="False"})
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A member of DataStore {{ $labels.datastore_name }} fails reads, or has not finished joining."
          description: "The loss of another may cost the quorum. Read kubectl describe datastore {{ $labels.datastore_name }}, which names the member."
          runbook: docs/runbooks/etcd-member-down.md
      - alert: KamajiDrainStopped
        expr: >-
          max by (datastore_name) (kamaji_datastore_condition{condition="DataStoreDrained",reason=~"DrainFailed|DrainBlocked"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The drain of DataStore {{ $labels.datastore_name }} has stopped."
          description: "Read kubectl describe datastore {{ $labels.datastore_name }}, which names the tenant and the cause."
          runbook: docs/runbooks/drain-stopped.md
      - alert: KamajiTenantFenced
        expr: >-
          max by (tcp_namespace, tcp_name) (max_over_time(kamaji_tenant_control_plane_condition{condition="DataStoreReady",reason="Fenced"}[10m]))
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} has been fenced in its DataStore."
          description: "It wrote or stored more than the store allows one tenant. Its condition DataStoreReady says until when its writes are refused."
          runbook: docs/runbooks/tenant-fenced.md
      - alert: KamajiNodesMissChanges
        expr: >-
          max by (tcp_namespace, tcp_name) (kamaji_tenant_control_plane_condition{condition="WatchesResumed",status="False"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Kubelets of tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} may be missing every change."
          description: "Its revision went back in a move or a restore. Restart the kubelets that its condition WatchesResumed names."
          runbook: docs/runbooks/nodes-miss-changes.md
      - alert: KamajiCertificateExpiring
        expr: >-
          kamaji_certificate_expiration_timestamp_seconds{component!~"ca|front-proxy-ca-certificate"} - time() < 12 * 3600
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Secret {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }}-{{ $labels.component }} expires within 12 hours."
          description: "It should have been renewed. Run kubectl kamaji status to see what holds the operator up, such as a pause."
          runbook: docs/runbooks/certificate-expiring.md
      - alert: KamajiCAExpiring
        expr: >-
          kamaji_certificate_expiration_timestamp_seconds{component=~"ca|front-proxy-ca-certificate"} - time() < 90 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The CA in Secret {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }}-{{ $labels.component }} expires within 90 days."
          description: "For the cluster's CA, run kubectl kamaji rotate ca. For the front proxy's, set the annotation certs.kamaji.clastix.io/rotate to an empty value on its Secret."
          runbook: docs/runbooks/ca-expiring.md
      - alert: KamajiTenantNearQuota
        expr: >-
          max by (tcp_namespace, tcp_name) ((sum by (tcp_namespace, tcp_name) (kamaji_tenant_control_plane_storage_bytes) / on (tcp_namespace, tcp_name) kamaji_tenant_control_plane_storage_quota_bytes > 0.9)
          or (sum by (tcp_namespace, tcp_name) (kamaji_tenant_control_plane_storage_keys) / on (tcp_namespace, tcp_name) kamaji_tenant_control_plane_storage_quota_keys > 0.9))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} has used 90% of its quota."
          description: "Writes are refused at 100%. Raise its quota, or have its owners delete objects."
          runbook: docs/runbooks/tenant-near-quota.md
      - alert: KamajiBackupsFailing
        expr: >-
          max by (tcp_namespace, schedule) (kamaji_backup_schedule_condition{condition="Ready",status="False",reason!="Suspended"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Schedule {{ $labels.tcp_namespace }}/{{ $labels.schedule }} is making no backups."
          description: "Read kubectl describe tenantbackupschedule -n {{ $labels.tcp_namespace }} {{ $labels.schedule }}. It clears with the next backup that completes."
          runbook: docs/runbooks/backups-failing.md
      - alert: KamajiBackupTooOld
        expr: >-
          time() > max by (tcp_namespace, tcp_name, schedule) (kamaji_backup_schedule_overdue_timestamp_seconds)
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Schedule {{ $labels.tcp_namespace }}/{{ $labels.schedule }} has no recent good backup of tenant {{ $labels.tcp_name }}."
          description: "Two of its times have passed since its last backup completed. Read kubectl get tenantbackups -n {{ $labels.tcp_namespace }}, where one may be running without end."
          runbook: docs/runbooks/backups-failing.md
      - alert: KamajiReconcileErrors
        expr: >-
          sum by (controller) (rate(controller_runtime_reconcile_errors_total[10m]) and on (job, instance) kamaji_build_info) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.controller }} controller has been failing for half an hour."
          description: "Read the operator's log, which names the object and the cause."
          runbook: docs/runbooks/reconcile-errors.md
      - alert: KamajiTenantApiErrors
        expr: >-
          sum by (tcp_namespace, tcp_name) (rate(apiserver_request_total{tcp_name!="",code=~"5.."}[5m]))
          / sum by (tcp_namespace, tcp_name) (rate(apiserver_request_total{tcp_name!=""}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The API server of tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} fails over 5% of its requests."
          description: "Read its log. The usual causes are its datastore, a webhook and an aggregated API."
          runbook: docs/runbooks/tenant-api-degraded.md
      - alert: KamajiTenantApiSlow
        expr: >-
          histogram_quantile(0.99, sum by (tcp_namespace, tcp_name, le)
          (rate(apiserver_request_sli_duration_seconds_bucket{tcp_name!="",verb=~"GET|POST|PUT|PATCH|APPLY|DELETE",subresource!~"log|exec|attach|portforward|proxy"}[5m]))) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The API server of tenant {{ $labels.tcp_namespace }}/{{ $labels.tcp_name }} takes over a second for 1% of its requests."
          description: "Look at its pods' CPU and at its datastore's disk."
          runbook: docs/runbooks/tenant-api-degraded.md
      - alert: KamajiWaveHalted
        expr: >-
          max by (class) (kamaji_tenant_class_condition{condition="RolledOut",reason="Halted"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The change of TenantClass {{ $labels.class }} has halted."
          description: "A tenant did not come back Ready. Run kubectl kamaji rollout status, which names it."
          runbook: docs/runbooks/wave-halted.md
