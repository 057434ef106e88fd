# For `promtool test rules`: an alert quotes what its own JVM says of the cause, and no other's.
rule_files: [../../deploy/prometheus/alerts.yaml]

tests:
  - name: a suspect is quoted as it is, and its coming does not restart the alert
    interval: 30s
    input_series:
      - {series: 'jvm_threads_deadlocked{job="shop", instance="a"}', values: 2x10}
      - {series: 'jvm_incident_suspect_info{job="shop", instance="a", type="deadlock", suspect="{{ 1 }} %s at Bank.pay:7"}', values: _x3 1x7}
      - {series: 'jvm_incident_suspect_info{job="shop", instance="a", type="stall", suspect="another type"}', values: 1x10}
      - {series: 'jvm_threads_deadlocked{job="shop", instance="b\"}"}', values: 2x10}
      - {series: 'jvm_incident_suspect_info{job="other", instance="b\"}", type="deadlock", suspect="another job"}', values: 1x10}
    alert_rule_test:
      - alertname: JvmDeadlock
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a}
            exp_annotations:
              summary: "a: 2 threads are deadlocked."
              description: "Suspect: {{ 1 }} %s at Bank.pay:7."
              runbook: docs/runbook.md#jvmdeadlock
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmdeadlock
          - exp_labels: {severity: critical, job: shop, instance: 'b"}'}
            exp_annotations:
              summary: 'b"}: 2 threads are deadlocked.'
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmdeadlock
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmdeadlock

  - name: a restart is a warning only after a bad end, and for ten minutes
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{instance="crashed"}', values: 0x15}
      - {series: 'jvm_previous_exit_info{instance="crashed", reason="crash", certainty="certain"}', values: 1x15}
      - {series: 'process_start_time_seconds{instance="deployed"}', values: 0x15}
      - {series: 'jvm_previous_exit_info{instance="deployed", reason="signal", certainty="certain"}', values: 1x15}
    alert_rule_test:
      - alertname: JvmEndedBadly
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, instance: crashed, reason: crash, certainty: certain}
            exp_annotations:
              summary: "crashed: restarted after its last run ended badly."
              description: "How the last run ended: crash (certain)."
              runbook: docs/runbook.md#jvmendedbadly
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmendedbadly
      - {alertname: JvmEndedBadly, eval_time: 11m, exp_alerts: []}

  - name: a crossing quotes only a suspect of its own pool
    interval: 1m
    input_series:
      - {series: 'jvm_memory_threshold_exceeded{instance="a", threshold="t", pool="G1 Old Gen"}', values: 1x3}
      - {series: 'jvm_memory_threshold_exceeded{instance="a", threshold="t", pool="Metaspace"}', values: 1x3}
      - {series: 'jvm_incident_suspect_info{instance="a", type="crossing", suspect="byte[] allocated at A.b:1"}', values: 1x3}
    alert_rule_test:
      - alertname: JvmMemoryThresholdCrossed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, threshold: t, pool: G1 Old Gen}
            exp_annotations:
              summary: "a: G1 Old Gen crossed the threshold t."
              description: "Suspect: byte[] allocated at A.b:1."
              runbook: docs/runbook.md#jvmmemorythresholdcrossed
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmemorythresholdcrossed
          - exp_labels: {severity: warning, instance: a, threshold: t, pool: Metaspace}
            exp_annotations:
              summary: "a: Metaspace crossed the threshold t."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmmemorythresholdcrossed
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmemorythresholdcrossed
