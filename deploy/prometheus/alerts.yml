# Critical: calls are being denied for a fault, or soon will be. The thresholds suit the default settings.
groups:
  - name: pdp
    rules:
      - alert: PdpDown
        expr: absent(up{job="pdp"} == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica answers Prometheus. Agents treat no answer as a deny.

      - alert: PdpReplicaDown
        expr: up{job="pdp"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Keep its data folder, which may hold audit records."

      # Short, to come before the two minutes of PDP_MAX_STALENESS are over.
      - alert: PdpStoreUnreachable
        expr: pdp_store_up{job="pdp"} == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read the database, and will deny all calls once its policy is too old."

      - alert: PdpPolicyUnusable
        expr: pdp_policy_usable{job="pdp"} == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} denies all calls: its policy is too old, damaged or not loaded."

      - alert: PdpAuditUnwritable
        expr: pdp_audit_writable{job="pdp"} == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} denies all calls: its journal is full or cannot be written."

      # A quarter of PDP_JOURNAL_LIMIT.
      - alert: PdpAuditBacklog
        expr: pdp_audit_backlog_bytes{job="pdp"} > 256 * 1024 * 1024
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanize1024 }}B of audit records that wait for the database."

      # The replicas take turns, and only the one that is trying has a lag.
      - alert: PdpExportBehind
        expr: max by (job) (max_over_time(pdp_export_lag_seconds{job="pdp"}[2m])) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Audit records have waited over five minutes for the collector. The log says why.

      - alert: PdpExportIncomplete
        expr: >-
          sum by (job) (increase(pdp_export_refused_total{job="pdp"}[10m])
          + increase(pdp_export_gaps_total{job="pdp"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Some audit records will not reach the collector. The log names them.

      - alert: PdpDamagedDocuments
        expr: max by (job) (pdp_policy_damaged_documents{job="pdp"}) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: A stored document does not compile, and its calls are denied. The log names it.

      # Replicas are scraped at different moments, so each is compared with where the others were earlier.
      # The first comparison keeps a restore, which lowers every revision, from counting.
      - alert: PdpReplicaBehind
        expr: >-
          pdp_policy_revision{job="pdp"}
          < on (job) group_left max by (job) (pdp_policy_revision{job="pdp"})
          < on (job) group_left max by (job) (pdp_policy_revision{job="pdp"} offset 1m)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} decides on an older policy than other replicas."

      - alert: PdpServerErrors
        expr: >-
          sum by (job) (rate(pdp_http_requests_total{job="pdp", route!~"GET /(healthz|readyz)", code=~"5.."}[5m]))
          / sum by (job) (rate(pdp_http_requests_total{job="pdp", route!~"GET /(healthz|readyz)"}[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of requests get a 5xx reply.

      - alert: PdpDecisionPanicked
        expr: sum by (job) (increase(pdp_decision_panics_total{job="pdp"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A call was denied because of a bug in pdp. Report it with the stack from the log.

      - alert: PdpOverloaded
        expr: sum by (job, kind) (rate(pdp_overload_refusals_total{job="pdp"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Requests are refused for want of room ({{ $labels.kind }}). Add replicas, or find the caller."

      - alert: PdpHooksFailing
        expr: >-
          sum by (job, type) (rate(pdp_hook_runs_total{job="pdp", outcome=~"error|timeout|overloaded"}[5m]))
          / sum by (job, type) (rate(pdp_hook_runs_total{job="pdp"}[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of the runs of {{ $labels.type }} hooks fail. The log names the hooks."

      - alert: PdpHookOverrodePolicy
        expr: sum by (job) (increase(pdp_hook_overrides_total{job="pdp"}[10m])) > 0
        labels: {severity: info}
        annotations:
          summary: A hook beat a deny or confirm rule. The audit log has the call.

      - alert: PdpApprovalsWaiting
        expr: max by (job) (pdp_approvals_pending{job="pdp"}) > 0
        for: 10m
        labels: {severity: info}
        annotations:
          summary: The approvals inbox has not been empty for ten minutes.
