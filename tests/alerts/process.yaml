# For `promtool test rules`. An expectation lists all that fires, so every other instance in its input stays quiet.
rule_files: [../../deploy/prometheus/alerts.yaml]

tests:
  - name: a deadlock fires
    interval: 1m
    input_series:
      - {series: 'jvm_threads_deadlocked{instance="stuck"}', values: 0 2x5}
      - {series: 'jvm_threads_deadlocked{instance="fine"}', values: 0x6}
    alert_rule_test:
      - {alertname: JvmDeadlock, eval_time: 0m, exp_alerts: []}
      - alertname: JvmDeadlock
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, instance: stuck}
            exp_annotations:
              summary: "stuck: 2 threads are deadlocked."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmdeadlock
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmdeadlock

  - name: a thread leak fires; a large pool, a step and a small climb do not
    interval: 5m
    input_series:
      - {series: 'jvm_threads_current{instance="leak"}', values: 300+20x24}
      - {series: 'jvm_threads_current{instance="large"}', values: 2000x24}
      - {series: 'jvm_threads_current{instance="step"}', values: 100x8 900x15}
      - {series: 'jvm_threads_current{instance="small"}', values: 20+10x24}
    alert_rule_test:
      - {alertname: JvmThreadLeak, eval_time: 1h, exp_alerts: []}
      - alertname: JvmThreadLeak
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, instance: leak}
            exp_annotations:
              summary: "leak: 780 threads, and the number keeps growing."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmthreadleak
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmthreadleak

  - name: descriptors fire when they leak or run short, in JVMs only
    interval: 5m
    input_series:
      - {series: 'process_open_fds{instance="leak"}', values: 100+15x24}
      - {series: 'process_max_fds{instance="leak"}', values: 1024x24}
      - {series: 'jvm_threads_current{instance="leak"}', values: 20x24}
      - {series: 'process_open_fds{instance="near"}', values: 972x24}
      - {series: 'process_max_fds{instance="near"}', values: 1000x24}
      - {series: 'jvm_threads_current{instance="near"}', values: 20x24}
      - {series: 'process_open_fds{instance="step"}', values: 100x12 800x11}
      - {series: 'process_max_fds{instance="step"}', values: 1024x24}
      - {series: 'jvm_threads_current{instance="step"}', values: 20x24}
      - {series: 'process_open_fds{instance="high-limit"}', values: 100+15x24}
      - {series: 'process_max_fds{instance="high-limit"}', values: 1048576x24}
      - {series: 'jvm_threads_current{instance="high-limit"}', values: 20x24}
      - {series: 'process_open_fds{instance="not-java"}', values: 600+15x24}
      - {series: 'process_max_fds{instance="not-java"}', values: 1000x24}
    alert_rule_test:
      - {alertname: JvmFileDescriptorLeak, eval_time: 1h, exp_alerts: []}
      - {alertname: JvmFileDescriptorsNearLimit, eval_time: 0m, exp_alerts: []}
      - alertname: JvmFileDescriptorLeak
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: warning, instance: leak}
            exp_annotations:
              summary: "leak: 460 open file descriptors, which at this rate run out within 6 hours."
              runbook: docs/runbook.md#jvmfiledescriptorleak
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmfiledescriptorleak
      - alertname: JvmFileDescriptorsNearLimit
        eval_time: 2h
        exp_alerts:
          - exp_labels: {severity: critical, instance: near}
            exp_annotations:
              summary: "near: 97.2% of the file descriptors are in use."
              runbook: docs/runbook.md#jvmfiledescriptorsnearlimit
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmfiledescriptorsnearlimit

  - name: a restart loop fires, also between two runs; one restart does not
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{instance="loop"}', values: 1 1 100 100 220 220 340 stale}
      - {series: 'jvm_threads_current{instance="loop"}', values: 20x6 stale}
      - {series: 'process_start_time_seconds{instance="deployed"}', values: 1 1 100x40}
      - {series: 'jvm_threads_current{instance="deployed"}', values: 20x42}
      - {series: 'process_start_time_seconds{instance="not-java"}', values: 1+60x8}
    alert_rule_test:
      - {alertname: JvmRestartLoop, eval_time: 5m, exp_alerts: []}
      - alertname: JvmRestartLoop
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, instance: loop}
            exp_annotations:
              summary: "loop: restarted at least 3 times in 30 minutes."
              description: "How the last run ended: unknown."
              runbook: docs/runbook.md#jvmrestartloop
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmrestartloop
      - {alertname: JvmRestartLoop, eval_time: 40m, exp_alerts: []}

  - name: in host mode a restart loop is a run of pids, and neither JVMs that run side by side nor a tool are one
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="1"}', values: 1 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="2"}', values: _ 50 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="3"}', values: _ _ 110 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="4"}', values: _ _ _ 170x5}
      - {series: 'jvm_threads_current{instance="host", app="Shop", pid="4"}', values: _ _ _ 20x5}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="9"}', values: -3600 stale}
      - {series: 'jvm_threads_current{instance="host", app="Shop", pid="9"}', values: 20 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Tool", pid="11"}', values: 1 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Tool", pid="12"}', values: _ 56 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Tool", pid="13"}', values: _ _ 111 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Tool", pid="14"}', values: _ _ _ 170x5}
      - {series: 'jvm_threads_current{instance="host", app="Tool", pid="14"}', values: _ _ _ 20x5}
      - {series: 'process_start_time_seconds{instance="host", app="Worker", pid="5"}', values: 1x8}
      - {series: 'process_start_time_seconds{instance="host", app="Worker", pid="6"}', values: 1x8}
      - {series: 'process_start_time_seconds{instance="host", app="Worker", pid="7"}', values: 1x8}
      - {series: 'process_start_time_seconds{instance="host", app="Worker", pid="8"}', values: 1x8}
      - {series: 'jvm_threads_current{instance="host", app="Worker", pid="8"}', values: 20x8}
    alert_rule_test:
      - {alertname: JvmRestartLoop, eval_time: 2m, exp_alerts: []}
      - alertname: JvmRestartLoop
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: host, app: Shop, pid: "4"}
            exp_annotations:
              summary: "host (Shop, pid 4): restarted at least 3 times in 30 minutes."
              description: "How the last run ended: unknown."
              runbook: docs/runbook.md#jvmrestartloop
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmrestartloop

  - name: a dead exporter fires until it is back, and other programs' targets never do
    interval: 1m
    input_series:
      - {series: 'up{instance="died", job="shop"}', values: 1 0x99 1}
      - {series: 'jvm_exporter_build_info{instance="died", job="shop", version="1"}', values: 1 stale}
      - {series: 'up{instance="never-up", job="jvm"}', values: 0x100 1}
      - {series: 'up{instance="starting", job="monitoring/jvm-exporter", pod="a"}', values: 0x101}
      - {series: 'up{instance="one-miss", job="jvm"}', values: 1 1 1 1 0 1x96}
      - {series: 'up{instance="not-java", job="shop"}', values: 0x101}
    alert_rule_test:
      - {alertname: JvmExporterDown, eval_time: 1m, exp_alerts: []}
      - alertname: JvmExporterDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: died, job: shop}
            exp_annotations:
              summary: "died: the exporter does not answer."
              runbook: docs/runbook.md#jvmexporterdown
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexporterdown
          - exp_labels: {severity: critical, instance: never-up, job: jvm}
            exp_annotations:
              summary: "never-up: the exporter does not answer."
              runbook: docs/runbook.md#jvmexporterdown
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexporterdown
      - alertname: JvmExporterDown
        eval_time: 100m
        exp_alerts:
          - exp_labels: {severity: critical, instance: died, job: shop}
            exp_annotations:
              summary: "died: the exporter does not answer."
              runbook: docs/runbook.md#jvmexporterdown
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexporterdown
          - exp_labels: {severity: critical, instance: never-up, job: jvm}
            exp_annotations:
              summary: "never-up: the exporter does not answer."
              runbook: docs/runbook.md#jvmexporterdown
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexporterdown
      - {alertname: JvmExporterDown, eval_time: 101m, exp_alerts: []}

  - name: old samples and failing sources fire, and a long period does not
    interval: 1m
    input_series:
      - {series: 'jvm_exporter_collector_age_seconds{instance="stuck", collector="memory"}', values: 0+60x20}
      - {series: 'jvm_exporter_collector_age_seconds{instance="fine", collector="memory"}', values: 0.5x20}
      - {series: 'jvm_exporter_collector_age_seconds{instance="fine", collector="class_histogram"}', values: 0+60x20}
      - {series: 'jvm_exporter_collector_success{instance="broken", collector="memory"}', values: 0x20}
      - {series: 'jvm_exporter_collector_success{instance="fine", collector="memory"}', values: 1 0 1x18}
    alert_rule_test:
      - {alertname: JvmExporterStale, eval_time: 5m, exp_alerts: []}
      - {alertname: JvmExporterCollectorFailing, eval_time: 14m, exp_alerts: []}
      - alertname: JvmExporterStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: stuck, collector: memory}
            exp_annotations:
              summary: "stuck: memory pools were last sampled 10m 0s ago."
              runbook: docs/runbook.md#jvmexporterstale
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexporterstale
      - alertname: JvmExporterCollectorFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: info, instance: broken, collector: memory}
            exp_annotations:
              summary: "broken: the source memory is failing."
              runbook: docs/runbook.md#jvmexportercollectorfailing
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmexportercollectorfailing

  - name: an agent from /targets whose port passes to another application has not gone
    interval: 1m
    input_series:
      - {series: 'up{instance="m:9404", app="Shop", pid="1"}', values: 1x40 stale}
      - {series: 'process_start_time_seconds{instance="m:9404", app="Shop", pid="1"}', values: 1x40 stale}
      - {series: 'jvm_threads_current{instance="m:9404", app="Shop", pid="1"}', values: 20x40 stale}
      - {series: 'up{instance="m:9404", app="Bank", pid="2"}', values: _x42 1x8}
    alert_rule_test:
      - {alertname: JvmGone, eval_time: 48m, exp_alerts: []}

  - name: in host mode a service that restarts or goes is told of, and a tool is not
    interval: 1m
    input_series:
      - {series: 'up{instance="host"}', values: 1x50}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="1"}', values: 1x40 stale}
      - {series: 'jvm_threads_current{instance="host", app="Shop", pid="1"}', values: 20x40 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Shop", pid="2"}', values: _x42 2500x8}
      - {series: 'jvm_threads_current{instance="host", app="Shop", pid="2"}', values: _x42 20x8}
      - {series: 'process_start_time_seconds{instance="host", app="Bank", pid="3"}', values: 1x40 stale}
      - {series: 'jvm_threads_current{instance="host", app="Bank", pid="3"}', values: 20x40 stale}
      - {series: 'process_start_time_seconds{instance="host", app="Tool", pid="4"}', values: _x38 2250x2 stale}
      - {series: 'jvm_threads_current{instance="host", app="Tool", pid="4"}', values: _x38 20x2 stale}
    alert_rule_test:
      - {alertname: JvmGone, eval_time: 42m, exp_alerts: []}
      - {alertname: JvmRestarted, eval_time: 40m, exp_alerts: []}
      - alertname: JvmGone
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical, instance: host, app: Bank}
            exp_annotations:
              summary: "host: no JVM of Bank is running any more."
              runbook: docs/runbook.md#jvmgone
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmgone
      - alertname: JvmRestarted
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: info, instance: host, app: Shop, pid: "2"}
            exp_annotations:
              summary: "host (Shop, pid 2): restarted."
              description: "How the last run ended: unknown."
              runbook: docs/runbook.md#jvmrestarted
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmrestarted
