# Run with: promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: the last replica stops
    interval: 1m
    input_series:
      - {series: 'up{job="pdp", instance="a"}', values: 0x10}
      - {series: 'up{job="pdp", instance="b"}', values: 1x4 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: PdpDown}
      - eval_time: 7m
        alertname: PdpDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica answers Prometheus. Agents treat no answer as a deny."}

  - name: one replica restarts, and one stays down
    interval: 1m
    input_series:
      - {series: 'up{job="pdp", instance="a"}', values: 0x10}
      - {series: 'up{job="pdp", instance="b"}', values: 1x3 0x2 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: PdpReplicaDown}
      - eval_time: 6m
        alertname: PdpReplicaDown
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: warning}
            exp_annotations: {summary: "a does not answer. Keep its data folder, which may hold audit records."}

  - name: a blip passes, and an outage is told of within a minute
    interval: 15s
    input_series:
      - {series: 'pdp_store_up{job="pdp", instance="a"}', values: 1 0 1 1 0x8}
      - {series: 'pdp_store_up{job="pdp", instance="b"}', values: 1x12}
    alert_rule_test:
      - {eval_time: 15s, alertname: PdpStoreUnreachable}
      - eval_time: 1m45s
        alertname: PdpStoreUnreachable
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: critical}
            exp_annotations: {summary: "a cannot read the database, and will deny all calls once its policy is too old."}

  - name: the policy is lost
    interval: 15s
    input_series:
      - {series: 'pdp_policy_usable{job="pdp", instance="a"}', values: 1 0 1 1 0x8}
      - {series: 'pdp_policy_usable{job="pdp", instance="b"}', values: 1x12}
    alert_rule_test:
      - {eval_time: 15s, alertname: PdpPolicyUnusable}
      - eval_time: 1m45s
        alertname: PdpPolicyUnusable
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: critical}
            exp_annotations: {summary: "a denies all calls: its policy is too old, damaged or not loaded."}

  - name: the journal fills
    interval: 15s
    input_series:
      - {series: 'pdp_audit_writable{job="pdp", instance="a"}', values: 1 0 1 1 0x8}
      - {series: 'pdp_audit_writable{job="pdp", instance="b"}', values: 1x12}
    alert_rule_test:
      - {eval_time: 15s, alertname: PdpAuditUnwritable}
      - eval_time: 1m45s
        alertname: PdpAuditUnwritable
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: critical}
            exp_annotations: {summary: "a denies all calls: its journal is full or cannot be written."}

  - name: records pile up
    interval: 1m
    input_series:
      - {series: 'pdp_audit_backlog_bytes{job="pdp", instance="a"}', values: 314572800x10}
      - {series: 'pdp_audit_backlog_bytes{job="pdp", instance="b"}', values: 209715200x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: PdpAuditBacklog}
      - eval_time: 6m
        alertname: PdpAuditBacklog
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: warning}
            exp_annotations: {summary: "a has 300MiB of audit records that wait for the database."}

  - name: a damaged document is told of once
    interval: 1m
    input_series:
      - {series: 'pdp_policy_damaged_documents{job="pdp", instance="a"}', values: 0x2 1x5}
      - {series: 'pdp_policy_damaged_documents{job="pdp", instance="b"}', values: 0x2 1x5}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpDamagedDocuments}
      - eval_time: 5m
        alertname: PdpDamagedDocuments
        exp_alerts:
          - exp_labels: {job: pdp, severity: warning}
            exp_annotations: {summary: "A stored document does not compile, and its calls are denied. The log names it."}

  - name: a replica stops following
    interval: 1m
    input_series:
      - {series: 'pdp_policy_revision{job="pdp", instance="a"}', values: 7x10}
      - {series: 'pdp_policy_revision{job="pdp", instance="b"}', values: 7 8x9}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpReplicaBehind}
      - eval_time: 5m
        alertname: PdpReplicaBehind
        exp_alerts:
          - exp_labels: {job: pdp, instance: a, severity: warning}
            exp_annotations: {summary: "a decides on an older policy than other replicas."}

  - name: steady changes, seen at different moments, and then a restore
    interval: 1m
    input_series:
      - {series: 'pdp_policy_revision{job="pdp", instance="a"}', values: 100+10x6 5x5}
      - {series: 'pdp_policy_revision{job="pdp", instance="b"}', values: 102+10x6 5x5}
    alert_rule_test:
      - {eval_time: 6m, alertname: PdpReplicaBehind}
      - {eval_time: 7m45s, alertname: PdpReplicaBehind}
      - {eval_time: 10m, alertname: PdpReplicaBehind}

  - name: server errors count, and failed probes and refusals do not
    interval: 1m
    input_series:
      - {series: 'pdp_http_requests_total{job="pdp", route="POST /decide", code="200"}', values: 0+100x25}
      - {series: 'pdp_http_requests_total{job="pdp", route="POST /decide", code="401"}', values: 0+50x25}
      - {series: 'pdp_http_requests_total{job="pdp", route="POST /decide", code="503"}', values: 0x10 5+5x14}
      - {series: 'pdp_http_requests_total{job="pdp", route="GET /readyz", code="503"}', values: 0+20x25}
    alert_rule_test:
      - {eval_time: 10m, alertname: PdpServerErrors}
      - eval_time: 22m
        alertname: PdpServerErrors
        exp_alerts:
          - exp_labels: {job: pdp, severity: warning}
            exp_annotations: {summary: "Over 1% of requests get a 5xx reply."}

  - name: a burst passes, and lasting overload is told of
    interval: 1m
    input_series:
      - {series: 'pdp_overload_refusals_total{job="pdp", kind="burst"}', values: 0 500x9}
      - {series: 'pdp_overload_refusals_total{job="pdp", kind="flood"}', values: 0+10x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpOverloaded}
      - eval_time: 8m
        alertname: PdpOverloaded
        exp_alerts:
          - exp_labels: {job: pdp, kind: flood, severity: warning}
            exp_annotations: {summary: "Requests are refused for want of room (flood). Add replicas, or find the caller."}

  - name: scripts time out, while prompts block as they should
    interval: 1m
    input_series:
      - {series: 'pdp_hook_runs_total{job="pdp", type="command", outcome="none"}', values: 0+90x10}
      - {series: 'pdp_hook_runs_total{job="pdp", type="command", outcome="timeout"}', values: 0+10x10}
      - {series: 'pdp_hook_runs_total{job="pdp", type="prompt", outcome="block"}', values: 0+50x10}
      - {series: 'pdp_hook_runs_total{job="pdp", type="prompt", outcome="error"}', values: 0+1x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: PdpHooksFailing}
      - eval_time: 8m
        alertname: PdpHooksFailing
        exp_alerts:
          - exp_labels: {job: pdp, type: command, severity: warning}
            exp_annotations: {summary: "Over 5% of the runs of command hooks fail. The log names the hooks."}

  - name: one override
    interval: 1m
    input_series:
      - {series: 'pdp_hook_overrides_total{job="pdp", instance="a"}', values: 0x2 1x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpHookOverrodePolicy}
      - eval_time: 4m
        alertname: PdpHookOverrodePolicy
        exp_alerts:
          - exp_labels: {job: pdp, severity: info}
            exp_annotations: {summary: "A hook beat a deny or confirm rule. The audit log has the call."}
      - {eval_time: 15m, alertname: PdpHookOverrodePolicy}

  - name: the collector is down, and the replicas take turns at trying
    interval: 1m
    input_series:
      - {series: 'pdp_export_lag_seconds{job="pdp", instance="a"}', values: 0+60x7 0x20}
      - {series: 'pdp_export_lag_seconds{job="pdp", instance="b"}', values: 0x8 540+60x5 0x10}
    alert_rule_test:
      - {eval_time: 9m, alertname: PdpExportBehind}
      - eval_time: 12m
        alertname: PdpExportBehind
        exp_alerts:
          - exp_labels: {job: pdp, severity: warning}
            exp_annotations: {summary: "Audit records have waited over five minutes for the collector. The log says why."}
      - {eval_time: 18m, alertname: PdpExportBehind}

  - name: the collector refuses a record
    interval: 1m
    input_series:
      - {series: 'pdp_export_refused_total{job="pdp", instance="a"}', values: 0x2 1x20}
      - {series: 'pdp_export_gaps_total{job="pdp", instance="a"}', values: 0x23}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpExportIncomplete}
      - eval_time: 4m
        alertname: PdpExportIncomplete
        exp_alerts:
          - exp_labels: {job: pdp, severity: warning}
            exp_annotations: {summary: "Some audit records will not reach the collector. The log names them."}
      - {eval_time: 15m, alertname: PdpExportIncomplete}

  - name: the engine panics once
    interval: 1m
    input_series:
      - {series: 'pdp_decision_panics_total{job="pdp", instance="a"}', values: 0x2 1x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: PdpDecisionPanicked}
      - eval_time: 4m
        alertname: PdpDecisionPanicked
        exp_alerts:
          - exp_labels: {job: pdp, severity: warning}
            exp_annotations: {summary: "A call was denied because of a bug in pdp. Report it with the stack from the log."}
      - {eval_time: 15m, alertname: PdpDecisionPanicked}

  - name: nobody answers an approval
    interval: 1m
    input_series:
      - {series: 'pdp_approvals_pending{job="pdp", instance="a"}', values: 1x4 0 1x15}
      - {series: 'pdp_approvals_pending{job="pdp", instance="b"}', values: 1x4 0 1x15}
    alert_rule_test:
      - {eval_time: 12m, alertname: PdpApprovalsWaiting}
      - eval_time: 17m
        alertname: PdpApprovalsWaiting
        exp_alerts:
          - exp_labels: {job: pdp, severity: info}
            exp_annotations: {summary: "The approvals inbox has not been empty for ten minutes."}
