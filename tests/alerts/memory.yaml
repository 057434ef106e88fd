# For `promtool test rules`. An expectation lists all that fires, so every other instance in its input stays quiet.
rule_files: [../../deploy/prometheus/alerts.yaml]

tests:
  - name: one brief crossing before the first scrape fires, for ten minutes
    interval: 1m
    input_series:
      - {series: 'jvm_memory_threshold_last_crossing_timestamp_seconds{instance="early", threshold="spike", pool="ZHeap"}', values: _x5 200x20}
      - {series: 'jvm_memory_threshold_crossings_total{instance="early", threshold="spike", pool="ZHeap"}', values: _x5 1x20}
      - {series: 'jvm_memory_threshold_exceeded{instance="early", threshold="spike", pool="ZHeap"}', values: _x5 0x20}
      - {series: 'jvm_memory_threshold_last_crossing_timestamp_seconds{instance="never", threshold="spike", pool="ZHeap"}', values: 0x25}
      - {series: 'jvm_memory_threshold_crossings_total{instance="never", threshold="spike", pool="ZHeap"}', values: 0x25}
      - {series: 'jvm_memory_threshold_exceeded{instance="never", threshold="spike", pool="ZHeap"}', values: 0x25}
    alert_rule_test:
      - alertname: JvmMemoryThresholdCrossed
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, instance: early, threshold: spike, pool: ZHeap}
            exp_annotations:
              summary: "early: ZHeap crossed the threshold spike."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmmemorythresholdcrossed
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmemorythresholdcrossed
      - {alertname: JvmMemoryThresholdCrossed, eval_time: 14m, exp_alerts: []}

  - name: a crossing fires whatever the clock of the JVM says, and for as long as usage stays above
    interval: 1m
    input_series:
      - {series: 'jvm_memory_threshold_last_crossing_timestamp_seconds{instance="slow-clock", threshold="spike", pool="ZHeap"}', values: 0x19 1x10}
      - {series: 'jvm_memory_threshold_crossings_total{instance="slow-clock", threshold="spike", pool="ZHeap"}', values: 0x19 1x10}
      - {series: 'jvm_memory_threshold_last_crossing_timestamp_seconds{instance="host", app="Shop", pid="7", threshold="spike", pool="ZHeap"}', values: 1x30}
      - {series: 'jvm_memory_threshold_crossings_total{instance="host", app="Shop", pid="7", threshold="spike", pool="ZHeap"}', values: 1x30}
      - {series: 'jvm_memory_threshold_exceeded{instance="host", app="Shop", pid="7", threshold="spike", pool="ZHeap"}', values: 1x30}
      - {series: 'jvm_memory_threshold_exceeded{instance="host", app="Shop", pid="8", threshold="spike", pool="ZHeap"}', values: 0x30}
    alert_rule_test:
      - alertname: JvmMemoryThresholdCrossed
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow-clock, threshold: spike, pool: ZHeap}
            exp_annotations:
              summary: "slow-clock: ZHeap crossed the threshold spike."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmmemorythresholdcrossed
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmemorythresholdcrossed
          - exp_labels: {severity: warning, instance: host, app: Shop, pid: "7", threshold: spike, pool: ZHeap}
            exp_annotations:
              summary: "host (Shop, pid 7): ZHeap crossed the threshold spike."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmmemorythresholdcrossed
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmemorythresholdcrossed

  - name: a heap that collections cannot empty fires, and one that is full only of garbage does not
    interval: 1m
    input_series:
      - {series: 'jvm_gc_live_data_bytes{instance="full"}', values: 95x10}
      - {series: 'jvm_memory_pool_used_bytes{instance="full", pool="G1 Old Gen"}', values: 97x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="full", pool="G1 Old Gen"}', values: 100x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="full", pool="G1 Eden Space"}', values: 10x10}
      - {series: 'jvm_gc_live_data_bytes{instance="garbage"}', values: 40x10}
      - {series: 'jvm_memory_pool_used_bytes{instance="garbage", pool="G1 Old Gen"}', values: 99x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="garbage", pool="G1 Old Gen"}', values: 100x10}
      - {series: 'jvm_gc_live_data_bytes{instance="freed-since"}', values: 95x10}
      - {series: 'jvm_memory_pool_used_bytes{instance="freed-since", pool="G1 Old Gen"}', values: 30x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="freed-since", pool="G1 Old Gen"}', values: 100x10}
      - {series: 'jvm_gc_live_data_bytes{instance="host", app="Shop", pid="7"}', values: 92x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="host", app="Shop", pid="7", pool="Tenured Gen"}', values: 100x10}
      - {series: 'jvm_gc_live_data_bytes{instance="host", app="Shop", pid="8"}', values: 92x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="host", app="Shop", pid="8", pool="Tenured Gen"}', values: 200x10}
      - {series: 'jvm_gc_live_data_bytes{instance="divided"}', values: 93x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="divided", pool="PS Old Gen"}', values: 100x10}
      - {series: 'jvm_memory_max_bytes{instance="divided", area="heap"}', values: 145x10}
    alert_rule_test:
      - {alertname: JvmHeapFullAfterGc, eval_time: 1m, exp_alerts: []}
      - alertname: JvmHeapFullAfterGc
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: full, pool: G1 Old Gen}
            exp_annotations:
              summary: "full: G1 Old Gen is 95% full after collection."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmheapfullaftergc
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmheapfullaftergc
          - exp_labels: {severity: critical, instance: host, app: Shop, pid: "7", pool: Tenured Gen}
            exp_annotations:
              summary: "host (Shop, pid 7): Tenured Gen is 92% full after collection."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmheapfullaftergc
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmheapfullaftergc

  - name: a steady leak fires; a step, a slow drift and a sawtooth do not
    interval: 5m
    input_series:
      - {series: 'jvm_gc_live_data_bytes{instance="leak"}', values: 500+7x48}
      - {series: 'jvm_memory_pool_max_bytes{instance="leak", pool="G1 Old Gen"}', values: 1000x48}
      - {series: 'jvm_gc_live_data_bytes{instance="step"}', values: 200x29 850x18}
      - {series: 'jvm_memory_pool_max_bytes{instance="step", pool="G1 Old Gen"}', values: 1000x48}
      - {series: 'jvm_gc_live_data_bytes{instance="drift"}', values: 600+1x48}
      - {series: 'jvm_memory_pool_max_bytes{instance="drift", pool="G1 Old Gen"}', values: 1000x48}
      - {series: 'jvm_gc_live_data_bytes{instance="sawtooth"}', values: 500+60x5 500+60x5 500+60x5 500+60x5 500+60x5 500+60x5 500+60x5 500+60x5 500+60x5}
      - {series: 'jvm_memory_pool_max_bytes{instance="sawtooth", pool="G1 Old Gen"}', values: 1000x48}
    alert_rule_test:
      - {alertname: JvmHeapLeak, eval_time: 2h, exp_alerts: []}
      - alertname: JvmHeapLeak
        eval_time: 3h
        exp_alerts:
          - exp_labels: {severity: warning, instance: leak, pool: G1 Old Gen}
            exp_annotations:
              summary: "leak: live data in G1 Old Gen keeps growing, and will fill it within 6 hours."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmheapleak
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmheapleak
      - alertname: JvmHeapLeak
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: warning, instance: leak, pool: G1 Old Gen}
            exp_annotations:
              summary: "leak: live data in G1 Old Gen keeps growing, and will fill it within 6 hours."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmheapleak
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmheapleak

  - name: an OutOfMemoryError fires, also before the first scrape, but not one from long ago
    interval: 1m
    input_series:
      - {series: 'jvm_resource_exhausted_total{instance="now", resource="heap"}', values: 0x20 1x20}
      - {series: 'jvm_resource_exhausted_total{instance="now", resource="threads"}', values: 0x40}
      - {series: 'jvm_resource_exhausted_total{instance="at-start", resource="heap"}', values: _x21 1x20}
      - {series: 'process_start_time_seconds{instance="at-start"}', values: _x21 1200x20}
      - {series: 'jvm_resource_exhausted_total{instance="long-ago", resource="heap"}', values: _x21 1x20}
      - {series: 'process_start_time_seconds{instance="long-ago"}', values: _x21 0x20}
    alert_rule_test:
      - {alertname: JvmOutOfMemory, eval_time: 20m, exp_alerts: []}
      - alertname: JvmOutOfMemory
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, instance: now, resource: heap}
            exp_annotations:
              summary: "now: OutOfMemoryError (heap)."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmoutofmemory
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmoutofmemory
          - exp_labels: {severity: critical, instance: at-start, resource: heap}
            exp_annotations:
              summary: "at-start: OutOfMemoryError (heap)."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmoutofmemory
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmoutofmemory
      - {alertname: JvmOutOfMemory, eval_time: 35m, exp_alerts: []}

  - name: Metaspace fires near its limit, and never without one
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_used_bytes{instance="near", pool="Metaspace"}', values: 95x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="near", pool="Metaspace"}', values: 100x10}
      - {series: 'jvm_memory_pool_used_bytes{instance="roomy", pool="Metaspace"}', values: 80x10}
      - {series: 'jvm_memory_pool_committed_bytes{instance="roomy", pool="Metaspace"}', values: 99x10}
      - {series: 'jvm_memory_threshold_exceeded{instance="roomy", pool="Metaspace", threshold="metaspace", kind="usage"}', values: 0x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="roomy", pool="Metaspace"}', values: 100x10}
      - {series: 'jvm_memory_pool_used_bytes{instance="unlimited", pool="Metaspace"}', values: 95x10}
      - {series: 'jvm_memory_pool_max_bytes{instance="unlimited", pool="Metaspace"}', values: -1x10}
    alert_rule_test:
      - {alertname: JvmMetaspaceNearLimit, eval_time: 4m, exp_alerts: []}
      - alertname: JvmMetaspaceNearLimit
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: near, pool: Metaspace}
            exp_annotations:
              summary: "near: Metaspace is 95% full."
              description: "Suspect: unknown."
              runbook: docs/runbook.md#jvmmetaspacenearlimit
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmmetaspacenearlimit

  - name: the code cache fires as a whole, not for one full heap
    interval: 1m
    input_series:
      - {series: 'jvm_memory_pool_used_bytes{instance="near", pool="CodeHeap a"}', values: 99x20}
      - {series: 'jvm_memory_pool_max_bytes{instance="near", pool="CodeHeap a"}', values: 100x20}
      - {series: 'jvm_memory_pool_used_bytes{instance="near", pool="CodeHeap b"}', values: 91x20}
      - {series: 'jvm_memory_pool_max_bytes{instance="near", pool="CodeHeap b"}', values: 100x20}
      - {series: 'jvm_memory_pool_used_bytes{instance="one-heap", pool="CodeHeap a"}', values: 99x20}
      - {series: 'jvm_memory_pool_max_bytes{instance="one-heap", pool="CodeHeap a"}', values: 100x20}
      - {series: 'jvm_memory_pool_used_bytes{instance="one-heap", pool="CodeHeap b"}', values: 20x20}
      - {series: 'jvm_memory_pool_max_bytes{instance="one-heap", pool="CodeHeap b"}', values: 100x20}
    alert_rule_test:
      - {alertname: JvmCodeCacheNearLimit, eval_time: 14m, exp_alerts: []}
      - alertname: JvmCodeCacheNearLimit
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: near, pool: code_cache}
            exp_annotations:
              summary: "near: the code cache is 95% full."
              runbook: docs/runbook.md#jvmcodecachenearlimit
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmcodecachenearlimit

  - name: a container fires near its limit, but not for page cache
    interval: 1m
    input_series:
      - {series: 'jvm_container_memory_unreclaimable_bytes{instance="near"}', values: 97x10}
      - {series: 'jvm_container_memory_limit_bytes{instance="near"}', values: 100x10}
      - {series: 'jvm_container_memory_unreclaimable_bytes{instance="cache"}', values: 50x10}
      - {series: 'jvm_container_memory_usage_bytes{instance="cache"}', values: 99x10}
      - {series: 'jvm_container_memory_limit_bytes{instance="cache"}', values: 100x10}
      - {series: 'jvm_container_memory_unreclaimable_bytes{instance="unlimited"}', values: 97x10}
    alert_rule_test:
      - {alertname: JvmContainerMemoryNearLimit, eval_time: 4m, exp_alerts: []}
      - alertname: JvmContainerMemoryNearLimit
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, instance: near, pool: container}
            exp_annotations:
              summary: "near: the container uses 97% of its memory limit, at which the kernel kills it."
              runbook: docs/runbook.md#jvmcontainermemorynearlimit
              runbook_url: file:///usr/share/jvm_exporter/docs/runbook.md#jvmcontainermemorynearlimit
