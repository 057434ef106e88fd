# For `promtool test rules`. An expectation lists all that fires, so every other instance in its input stays quiet.
rule_files: [../../deploy/prometheus/alerts.yaml]

tests:
  - name: time in pauses fires by degrees, and concurrent time never does
    interval: 1m
    input_series:
      - {series: 'jvm_gc_pause_seconds_sum{instance="heavy", gc="Copy"}', values: 0+4x20}
      - {series: 'jvm_gc_pause_seconds_sum{instance="heavy", gc="MarkSweepCompact"}', values: 0+5x20}
      - {series: 'jvm_gc_pause_seconds_sum{instance="spiral", gc="Copy"}', values: 0+54x20}
      - {series: 'jvm_gc_pause_seconds_sum{instance="light", gc="Copy"}', values: 0+3x20}
      - {series: 'jvm_gc_collection_seconds_sum{instance="host", app="Shop", pid="7", gc="Copy"}', values: 0+48x20}
      - {series: 'jvm_gc_collection_seconds_sum{instance="host", app="Shop", pid="8", gc="ZGC Cycles"}', values: 0+55x20}
      - {series: 'jvm_gc_collection_seconds_sum{instance="host", app="Shop", pid="8", gc="ZGC Pauses"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: JvmGcDeathSpiral, eval_time: 1m, exp_alerts: []}
      - {alertname: JvmGcOverhead, eval_time: 9m, exp_alerts: []}
      - alertname: JvmGcDeathSpiral
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, instance: spiral}
            exp_annotations:
              summary: "spiral: GC pauses take 90% of the time, and little work gets done."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmgcdeathspiral
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgcdeathspiral
          - exp_labels: {severity: critical, instance: host, app: Shop, pid: "7"}
            exp_annotations:
              summary: "host (Shop, pid 7): GC pauses take 80% of the time, and little work gets done."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmgcdeathspiral
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgcdeathspiral
      - alertname: JvmGcOverhead
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, instance: heavy}
            exp_annotations:
              summary: "heavy: GC pauses take 15% of the time."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmgcoverhead
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgcoverhead
          - exp_labels: {severity: warning, instance: spiral}
            exp_annotations:
              summary: "spiral: GC pauses take 90% of the time."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmgcoverhead
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgcoverhead
          - exp_labels: {severity: warning, instance: host, app: Shop, pid: "7"}
            exp_annotations:
              summary: "host (Shop, pid 7): GC pauses take 80% of the time."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmgcoverhead
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgcoverhead

  - name: one long pause fires, and a long concurrent cycle does not
    interval: 1m
    input_series:
      - {series: 'jvm_gc_recent_longest_pause_seconds{instance="long", file="/logs/gc", gc="Copy"}', values: 0.1x4 3 0.1x10}
      - {series: 'jvm_gc_recent_longest_pause_seconds{instance="short", gc="Copy"}', values: 1.5x15}
      - {series: 'jvm_gc_collection_seconds_sum{instance="short", gc="ConcurrentMarkSweep"}', values: 0x4 3x10}
      - {series: 'jvm_gc_collection_seconds_count{instance="short", gc="ConcurrentMarkSweep"}', values: 0x4 1x10}
      - {series: 'jvm_gc_collection_seconds_sum{instance="host", app="Shop", pid="7", gc="Copy"}', values: 1x4 5x10}
      - {series: 'jvm_gc_collection_seconds_count{instance="host", app="Shop", pid="7", gc="Copy"}', values: 10x4 11x10}
      - {series: 'jvm_gc_collection_seconds_sum{instance="host", app="Shop", pid="8", gc="ZGC Cycles"}', values: 0+30x15}
      - {series: 'jvm_gc_collection_seconds_count{instance="host", app="Shop", pid="8", gc="ZGC Cycles"}', values: 0+1x15}
    alert_rule_test:
      - {alertname: JvmLongGcPause, eval_time: 4m, exp_alerts: []}
      - alertname: JvmLongGcPause
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, instance: long, file: /logs/gc, gc: Copy}
            exp_annotations:
              summary: "long (/logs/gc): Copy paused the application for 3s."
              runbook: docs/runbook.md#jvmlonggcpause
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmlonggcpause
          - exp_labels: {severity: warning, instance: host, app: Shop, pid: "7", gc: Copy}
            exp_annotations:
              summary: "host (Shop, pid 7): Copy paused the application for 4s."
              runbook: docs/runbook.md#jvmlonggcpause
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmlonggcpause
      - {alertname: JvmLongGcPause, eval_time: 12m, exp_alerts: []}

  - name: a stall fires at once, and ends with it
    interval: 1m
    input_series:
      - {series: 'jvm_stalled_seconds{instance="frozen"}', values: 0 12 0}
      - {series: 'jvm_stalled_seconds{instance="pausing"}', values: 0.4 1.5 0}
    alert_rule_test:
      - alertname: JvmStalled
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, instance: frozen}
            exp_annotations:
              summary: "frozen: the JVM has been stopped for 12s, and still is."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmstalled
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmstalled
      - {alertname: JvmStalled, eval_time: 2m, exp_alerts: []}

  - name: one long wait for a safepoint fires, and many short ones do not
    interval: 1m
    input_series:
      - {series: 'jvm_safepoint_sync_seconds_total{instance="slow"}', values: 1x6 10x10}
      - {series: 'jvm_safepoint_sync_seconds_total{instance="busy"}', values: 0+0.3x17}
    alert_rule_test:
      - {alertname: JvmSlowSafepoints, eval_time: 6m, exp_alerts: []}
      - alertname: JvmSlowSafepoints
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow}
            exp_annotations:
              summary: "slow: waiting for threads to reach safepoints takes 3% of the time."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmslowsafepoints
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmslowsafepoints
      - {alertname: JvmSlowSafepoints, eval_time: 14m, exp_alerts: []}

  - name: in host mode one long safepoint is a stall, and many short ones are not
    interval: 15s
    input_series:
      - {series: 'jvm_safepoint_seconds_total{instance="host", app="Shop", pid="7"}', values: 1x4 7.2x30}
      - {series: 'jvm_safepoints_total{instance="host", app="Shop", pid="7"}', values: 10x4 13x30}
      - {series: 'jvm_safepoint_seconds_total{instance="host", app="Shop", pid="8"}', values: 0+6x35}
      - {series: 'jvm_safepoints_total{instance="host", app="Shop", pid="8"}', values: 0+100x35}
    alert_rule_test:
      - {alertname: JvmLongStall, eval_time: 1m, exp_alerts: []}
      - alertname: JvmLongStall
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: host, app: Shop, pid: "7"}
            exp_annotations:
              summary: "host (Shop, pid 7): the JVM was stopped for 6s."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmlongstall
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmlongstall
      - {alertname: JvmLongStall, eval_time: 8m, exp_alerts: []}
