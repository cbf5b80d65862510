# promtool test rules alerts_test.yaml: each alert is quiet first, and then fires.
rule_files: [alerts.yaml, etcd-alerts.yaml]
evaluation_interval: 1m
tests:
  - name: KamajiOperatorDown
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_planes_current{ready="true"}'
        values: 1x30 stale
    alert_rule_test:
      - {alertname: KamajiOperatorDown, eval_time: 25m, exp_alerts: []}
      - alertname: KamajiOperatorDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No operator is leading, or none is scraped."
              description: "Tenants keep serving, but nothing is renewed or changed. Check the operator's pods and logs, then the scrape target."
              runbook: docs/runbooks/operator-down.md
  - name: KamajiWakersDown
    interval: 1m
    input_series:
      - series: 'kamaji_wakers_ready'
        values: 0x10 2x9 0x20
      - series: 'kamaji_tenant_asleep_since_timestamp_seconds{tcp_namespace="team",tcp_name="a",cause="Idle"}'
        values: _x11 1x30
    alert_rule_test:
      - {alertname: KamajiWakersDown, eval_time: 9m, exp_alerts: []}
      - {alertname: KamajiWakersDown, eval_time: 19m, exp_alerts: []}
      - alertname: KamajiWakersDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No waker is ready, so no request wakes the 1 sleeping tenants."
              description: "Check the wakers' pods. Meanwhile, kubectl kamaji wake still works."
              runbook: docs/runbooks/wakers-down.md
  - name: KamajiTenantNotReady
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="a",condition="Ready",status="False",reason="ImagePullBackOff"}'
        values: 1x30
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="asleep",condition="Ready",status="False",reason="Sleeping"}'
        values: 1x30
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="well",condition="Ready",status="True",reason="Ready"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiTenantNotReady, eval_time: 10m, exp_alerts: []}
      - alertname: KamajiTenantNotReady
        eval_time: 20m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: critical}
            exp_annotations:
              summary: "Tenant team/a is not Ready."
              description: "Run kubectl kamaji status -n team a, which names the cause."
              runbook: docs/runbooks/tenant-not-ready.md
  - name: KamajiTenantChangeStuck
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="a",condition="CARotated",status="False",reason="WaitingForWorkers"}'
        values: 1x1600
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="a",condition="SecretsEncrypted",status="True",reason="Encrypted"}'
        values: 1x1600
    alert_rule_test:
      - {alertname: KamajiTenantChangeStuck, eval_time: 23h, exp_alerts: []}
      - alertname: KamajiTenantChangeStuck
        eval_time: 25h
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, condition: CARotated, severity: warning}
            exp_annotations:
              summary: "CARotated of tenant team/a has been waiting for a day."
              description: "Read that condition's message. A CA rotation waits for its workers and for kubectl kamaji rotate ca --finish."
              runbook: docs/runbooks/change-stuck.md
  - name: KamajiDataStoreUnreachable
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_condition{datastore_name="default",condition="DataStoreReachable",status="False",reason="Unreachable"}'
        values: 1x30
      - series: 'kamaji_datastore_condition{datastore_name="well",condition="DataStoreReachable",status="True",reason="Reachable"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiDataStoreUnreachable, eval_time: 1m, exp_alerts: []}
      - alertname: KamajiDataStoreUnreachable
        eval_time: 3m
        exp_alerts:
          - exp_labels: {datastore_name: default, severity: critical}
            exp_annotations:
              summary: "DataStore default does not answer."
              description: "Its tenants are probably down. Read kubectl describe datastore default, and bring the store back."
              runbook: docs/runbooks/datastore-unreachable.md
  - name: KamajiDataStoreUnhealthy
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_condition{datastore_name="default",condition="DataStoreAlarmFree",status="False",reason="Alarm"}'
        values: 1x30
      - series: 'kamaji_datastore_condition{datastore_name="default",condition="DataStoreAllowedDeletion",status="False",reason="InUse"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiDataStoreUnhealthy, eval_time: 5m, exp_alerts: []}
      - alertname: KamajiDataStoreUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: {datastore_name: default, condition: DataStoreAlarmFree, severity: warning}
            exp_annotations:
              summary: "DataStoreAlarmFree of DataStore default is False."
              description: "Read that condition in kubectl describe datastore default. A full etcd takes no writes until it has room again and its alarm is cleared."
              runbook: docs/runbooks/datastore-unhealthy.md
  - name: KamajiCertificateExpiring
    interval: 1m
    input_series:
      - series: 'kamaji_certificate_expiration_timestamp_seconds{tcp_namespace="team",tcp_name="a",component="api-server-certificate"}'
        values: 46800x200
    alert_rule_test:
      - {alertname: KamajiCertificateExpiring, eval_time: 30m, exp_alerts: []}
      - alertname: KamajiCertificateExpiring
        eval_time: 80m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, component: api-server-certificate, severity: critical}
            exp_annotations:
              summary: "Secret team/a-api-server-certificate expires within 12 hours."
              description: "It should have been renewed. Run kubectl kamaji status to see what holds the operator up, such as a pause."
              runbook: docs/runbooks/certificate-expiring.md
  - name: KamajiCAExpiring
    interval: 1m
    input_series:
      - series: 'kamaji_certificate_expiration_timestamp_seconds{tcp_namespace="team",tcp_name="a",component="ca"}'
        values: 7779600x200
    alert_rule_test:
      - {alertname: KamajiCAExpiring, eval_time: 30m, exp_alerts: []}
      - alertname: KamajiCAExpiring
        eval_time: 80m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, component: ca, severity: warning}
            exp_annotations:
              summary: "The CA in Secret team/a-ca expires within 90 days."
              description: "For the cluster's CA, run kubectl kamaji rotate ca. For the front proxy's, set the annotation certs.kamaji.clastix.io/rotate to an empty value on its Secret."
              runbook: docs/runbooks/ca-expiring.md
  - name: KamajiTenantNearQuota
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_plane_storage_bytes{tcp_namespace="team",tcp_name="a",datastore_name="default"}'
        values: 80x30 95x30
      - series: 'kamaji_tenant_control_plane_storage_quota_bytes{tcp_namespace="team",tcp_name="a"}'
        values: 100x61
    alert_rule_test:
      - {alertname: KamajiTenantNearQuota, eval_time: 25m, exp_alerts: []}
      - alertname: KamajiTenantNearQuota
        eval_time: 55m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: warning}
            exp_annotations:
              summary: "Tenant team/a has used 90% of its quota."
              description: "Writes are refused at 100%. Raise its quota, or have its owners delete objects."
              runbook: docs/runbooks/tenant-near-quota.md
  - name: KamajiBackupsFailing
    interval: 1m
    input_series:
      - series: 'kamaji_backup_schedule_condition{tcp_namespace="team",tcp_name="a",schedule="nightly",condition="Ready",status="False",reason="BackupFailed"}'
        values: 1x30
      - series: 'kamaji_backup_schedule_condition{tcp_namespace="team",tcp_name="a",schedule="off",condition="Ready",status="False",reason="Suspended"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiBackupsFailing, eval_time: 10m, exp_alerts: []}
      - alertname: KamajiBackupsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, schedule: nightly, severity: warning}
            exp_annotations:
              summary: "Schedule team/nightly is making no backups."
              description: "Read kubectl describe tenantbackupschedule -n team nightly. It clears with the next backup that completes."
              runbook: docs/runbooks/backups-failing.md
  - name: KamajiBackupTooOld
    interval: 1m
    input_series:
      - series: 'kamaji_backup_schedule_overdue_timestamp_seconds{tcp_namespace="team",tcp_name="a",schedule="stuck"}'
        values: 1200x60
      - series: 'kamaji_backup_schedule_overdue_timestamp_seconds{tcp_namespace="team",tcp_name="b",schedule="well"}'
        values: 1200+60x60
    alert_rule_test:
      - {alertname: KamajiBackupTooOld, eval_time: 30m, exp_alerts: []}
      - alertname: KamajiBackupTooOld
        eval_time: 40m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, schedule: stuck, severity: critical}
            exp_annotations:
              summary: "Schedule team/stuck has no recent good backup of tenant a."
              description: "Two of its times have passed since its last backup completed. Read kubectl get tenantbackups -n team, where one may be running without end."
              runbook: docs/runbooks/backups-failing.md
  - name: KamajiReconcileErrors
    interval: 1m
    input_series:
      - series: 'controller_runtime_reconcile_errors_total{controller="datastore",job="kamaji",instance="a"}'
        values: 0x40 0+1x60
      - series: 'kamaji_build_info{job="kamaji",instance="a"}'
        values: 1x101
      - series: 'controller_runtime_reconcile_errors_total{controller="foreign",job="other",instance="b"}'
        values: 0+1x101
    alert_rule_test:
      - {alertname: KamajiReconcileErrors, eval_time: 39m, exp_alerts: []}
      - alertname: KamajiReconcileErrors
        eval_time: 90m
        exp_alerts:
          - exp_labels: {controller: datastore, severity: warning}
            exp_annotations:
              summary: "The datastore controller has been failing for half an hour."
              description: "Read the operator's log, which names the object and the cause."
              runbook: docs/runbooks/reconcile-errors.md
  - name: KamajiDataStoreFillingUp
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_in_use_bytes{datastore_name="a"}'
        values: 50x30 65x60
      - series: 'kamaji_datastore_quota_bytes{datastore_name="a"}'
        values: 100x90
      - series: 'kamaji_datastore_in_use_bytes{datastore_name="roomy"}'
        values: 10x90
      - series: 'kamaji_datastore_quota_bytes{datastore_name="roomy"}'
        values: 100x90
    alert_rule_test:
      - {alertname: KamajiDataStoreFillingUp, eval_time: 55m, exp_alerts: []}
      - alertname: KamajiDataStoreFillingUp
        eval_time: 70m
        exp_alerts:
          - exp_labels: {datastore_name: a, severity: warning}
            exp_annotations:
              summary: "DataStore a has used 60% of its quota."
              description: "At 100% all its tenants stop writing. Move tenants away, or give it larger volumes and a higher quota."
              runbook: docs/runbooks/datastore-full.md
  - name: KamajiDataStoreNearlyFull
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_condition{datastore_name="a",condition="DataStoreHasRoom",status="False",reason="NearlyFull"}'
        values: 1x30
      - series: 'kamaji_datastore_condition{datastore_name="b",condition="DataStoreHasRoom",status="True",reason="HasRoom"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiDataStoreNearlyFull, eval_time: 3m, exp_alerts: []}
      - alertname: KamajiDataStoreNearlyFull
        eval_time: 10m
        exp_alerts:
          - exp_labels: {datastore_name: a, severity: critical}
            exp_annotations:
              summary: "DataStore a has used 80% of its quota."
              description: "Compaction has not helped, or is turned off. At 100% all its tenants stop writing."
              runbook: docs/runbooks/datastore-full.md
  - name: KamajiDataStoreMemberUnhealthy
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_condition{datastore_name="a",condition="DataStoreMembersHealthy",status="False",reason="MemberUnhealthy"}'
        values: 1x30
      - series: 'kamaji_datastore_condition{datastore_name="b",condition="DataStoreMembersHealthy",status="True",reason="MembersHealthy"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiDataStoreMemberUnhealthy, eval_time: 5m, exp_alerts: []}
      - alertname: KamajiDataStoreMemberUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: {datastore_name: a, severity: warning}
            exp_annotations:
              summary: "A member of DataStore a fails reads, or has not finished joining."
              description: "The loss of another may cost the quorum. Read kubectl describe datastore a, which names the member."
              runbook: docs/runbooks/etcd-member-down.md
  - name: KamajiDrainStopped
    interval: 1m
    input_series:
      - series: 'kamaji_datastore_condition{datastore_name="a",condition="DataStoreDrained",status="False",reason="DrainFailed"}'
        values: 1x30
      - series: 'kamaji_datastore_condition{datastore_name="b",condition="DataStoreDrained",status="False",reason="Draining"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiDrainStopped, eval_time: 10m, exp_alerts: []}
      - alertname: KamajiDrainStopped
        eval_time: 20m
        exp_alerts:
          - exp_labels: {datastore_name: a, severity: warning}
            exp_annotations:
              summary: "The drain of DataStore a has stopped."
              description: "Read kubectl describe datastore a, which names the tenant and the cause."
              runbook: docs/runbooks/drain-stopped.md
  - name: KamajiTenantFenced
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="a",condition="DataStoreReady",status="False",reason="Fenced"}'
        values: _x10 1 stale
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="b",condition="DataStoreReady",status="True",reason="Provisioned"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiTenantFenced, eval_time: 5m, exp_alerts: []}
      - alertname: KamajiTenantFenced
        eval_time: 15m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: warning}
            exp_annotations:
              summary: "Tenant team/a has been fenced in its DataStore."
              description: "It wrote or stored more than the store allows one tenant. Its condition DataStoreReady says until when its writes are refused."
              runbook: docs/runbooks/tenant-fenced.md
  - name: KamajiNodesMissChanges
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="a",condition="WatchesResumed",status="False",reason="NodesNotRecovered"}'
        values: 1x30
      - series: 'kamaji_tenant_control_plane_condition{tcp_namespace="team",tcp_name="asleep",condition="WatchesResumed",status="Unknown",reason="NotChecked"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiNodesMissChanges, eval_time: 5m, exp_alerts: []}
      - alertname: KamajiNodesMissChanges
        eval_time: 15m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: critical}
            exp_annotations:
              summary: "Kubelets of tenant team/a may be missing every change."
              description: "Its revision went back in a move or a restore. Restart the kubelets that its condition WatchesResumed names."
              runbook: docs/runbooks/nodes-miss-changes.md
  - name: KamajiEtcdNoLeader
    interval: 1m
    input_series:
      - series: 'etcd_server_has_leader{job="kamaji-etcd-client",pod="a"}'
        values: 1x10 0x10
      - series: 'etcd_server_has_leader{job="kamaji-etcd-client",pod="b"}'
        values: 1x20
    alert_rule_test:
      - {alertname: KamajiEtcdNoLeader, eval_time: 10m, exp_alerts: []}
      - alertname: KamajiEtcdNoLeader
        eval_time: 15m
        exp_alerts:
          - exp_labels: {pod: a, severity: critical}
            exp_annotations:
              summary: "etcd member a has no leader."
              description: "It is cut off from the others, or a majority is down and no tenant can write."
              runbook: docs/runbooks/etcd-quorum-lost.md
  - name: KamajiEtcdMemberDown
    interval: 1m
    input_series:
      - series: 'up{job="kamaji-etcd-client",pod="a"}'
        values: 1x10 0x20
      - series: 'up{job="kamaji-etcd-client",pod="b"}'
        values: 1x30
    alert_rule_test:
      - {alertname: KamajiEtcdMemberDown, eval_time: 13m, exp_alerts: []}
      - alertname: KamajiEtcdMemberDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pod: a, severity: warning}
            exp_annotations:
              summary: "etcd member a cannot be scraped."
              description: "The loss of another may cost the quorum. Read the state and the log of its pod."
              runbook: docs/runbooks/etcd-member-down.md
  - name: KamajiEtcdSlowDisk
    interval: 1m
    input_series:
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="a",le="0.5"}'
        values: 0x30
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="a",le="1"}'
        values: 0+60x30
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="a",le="+Inf"}'
        values: 0+60x30
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="b",le="0.5"}'
        values: 0+60x30
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="b",le="1"}'
        values: 0+60x30
      - series: 'etcd_disk_wal_fsync_duration_seconds_bucket{job="kamaji-etcd-client",pod="b",le="+Inf"}'
        values: 0+60x30
    alert_rule_test:
      - {alertname: KamajiEtcdSlowDisk, eval_time: 5m, exp_alerts: []}
      - alertname: KamajiEtcdSlowDisk
        eval_time: 20m
        exp_alerts:
          - exp_labels: {pod: a, severity: warning}
            exp_annotations:
              summary: "etcd member a takes over half a second to write its log."
              description: "Every tenant waits for this disk, and elections may follow. Give it a faster volume."
              runbook: docs/runbooks/etcd-member-down.md
  - name: KamajiTenantApiErrors
    interval: 1m
    input_series:
      - series: 'apiserver_request_total{tcp_namespace="team",tcp_name="a",code="200"}'
        values: 0+100x40
      - series: 'apiserver_request_total{tcp_namespace="team",tcp_name="a",code="500"}'
        values: 0+1x15 30+20x25
    alert_rule_test:
      - {alertname: KamajiTenantApiErrors, eval_time: 15m, exp_alerts: []}
      - alertname: KamajiTenantApiErrors
        eval_time: 38m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: critical}
            exp_annotations:
              summary: "The API server of tenant team/a fails over 5% of its requests."
              description: "Read its log. The usual causes are its datastore, a webhook and an aggregated API."
              runbook: docs/runbooks/tenant-api-degraded.md
  - name: KamajiTenantApiSlow
    interval: 1m
    input_series:
      - series: 'apiserver_request_sli_duration_seconds_bucket{tcp_namespace="team",tcp_name="a",verb="GET",le="1"}'
        values: 0+100x16 1600x24
      - series: 'apiserver_request_sli_duration_seconds_bucket{tcp_namespace="team",tcp_name="a",verb="GET",le="5"}'
        values: 0+100x40
      - series: 'apiserver_request_sli_duration_seconds_bucket{tcp_namespace="team",tcp_name="a",verb="GET",le="+Inf"}'
        values: 0+100x40
    alert_rule_test:
      - {alertname: KamajiTenantApiSlow, eval_time: 15m, exp_alerts: []}
      - alertname: KamajiTenantApiSlow
        eval_time: 38m
        exp_alerts:
          - exp_labels: {tcp_namespace: team, tcp_name: a, severity: warning}
            exp_annotations:
              summary: "The API server of tenant team/a takes over a second for 1% of its requests."
              description: "Look at its pods' CPU and at its datastore's disk."
              runbook: docs/runbooks/tenant-api-degraded.md
  - name: KamajiWaveHalted
    interval: 1m
    input_series:
      - series: 'kamaji_tenant_class_condition{class="gold",condition="RolledOut",status="False",reason="Halted"}'
        values: _x15 1x25
    alert_rule_test:
      - {alertname: KamajiWaveHalted, eval_time: 15m, exp_alerts: []}
      - alertname: KamajiWaveHalted
        eval_time: 38m
        exp_alerts:
          - exp_labels: {class: gold, severity: warning}
            exp_annotations:
              summary: "The change of TenantClass gold has halted."
              description: "A tenant did not come back Ready. Run kubectl kamaji rollout status, which names it."
              runbook: docs/runbooks/wave-halted.md
