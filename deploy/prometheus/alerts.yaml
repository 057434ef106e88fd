# Alerts for JVMs under jvm_exporter. docs/runbook.md has a section for each, and tests/alerts/ their tests.
#
# No rule lists the labels that it keeps, so those of the target (pod, namespace) and of host mode (pid, app, file) all
# reach the alert. The windows suit a scrape interval of up to one minute.
groups:
  - name: jvm_exporter
    rules:
      # The share of the old pool that its last collection could not free.
      - record: pool:jvm_gc_live_data:ratio
        expr: |
          jvm_gc_live_data_bytes / ignoring (pool) group_right ()
          (jvm_memory_pool_max_bytes{pool=~".* Old Gen(eration)?|Tenured Gen|ZHeap|Shenandoah|tenured(-SOA)?|balanced-old|JavaHeap"} > 0)

      # The share of time spent in GC pauses. Without a pause histogram, as in host mode, it is the JVM's own count.
      - record: jvm:jvm_gc_pause_seconds:rate5m
        expr: |
          sum without (gc) (rate(jvm_gc_pause_seconds_sum[5m]))
          or sum without (gc) (rate(jvm_gc_collection_seconds_sum{gc!~".*Cycles"}[5m]))

      # The timestamp catches a crossing from before the first scrape; the counter, one on a machine with a slow clock.
      - alert: JvmMemoryThresholdCrossed
        expr: |
          time() - (jvm_memory_threshold_last_crossing_timestamp_seconds > 0) < 600
          or increase(jvm_memory_threshold_crossings_total[10m]) > 0
          or jvm_memory_threshold_exceeded == 1
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $labels.pool }} crossed the threshold {{ $labels.threshold }}.
          runbook: docs/runbook.md#jvmmemorythresholdcrossed

      # G1 can free old regions long before it measures live data again, so present usage has to agree.
      - alert: JvmHeapFullAfterGc
        expr: |
          pool:jvm_gc_live_data:ratio > 0.9
          unless jvm_memory_pool_used_bytes / jvm_memory_pool_max_bytes <= 0.9
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $labels.pool }} is {{ $value | humanizePercentage }} full after collection.
          runbook: docs/runbook.md#jvmheapfullaftergc

      # A trend alone would fire on one step, such as a cache being loaded: the floor must also rise twice running.
      - alert: JvmHeapLeak
        expr: |
          pool:jvm_gc_live_data:ratio > 0.5
          and predict_linear(pool:jvm_gc_live_data:ratio[3h], 6 * 3600) > 1
          and min_over_time(pool:jvm_gc_live_data:ratio[1h]) > min_over_time(pool:jvm_gc_live_data:ratio[1h] offset 1h) + 0.01
          and min_over_time(pool:jvm_gc_live_data:ratio[1h] offset 1h) > min_over_time(pool:jvm_gc_live_data:ratio[1h] offset 2h) + 0.01
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            live data in {{ $labels.pool }} keeps growing, and will fill it within 6 hours.
          runbook: docs/runbook.md#jvmheapleak

      - alert: JvmGcOverhead
        expr: jvm:jvm_gc_pause_seconds:rate5m > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            GC pauses take {{ $value | humanizePercentage }} of the time.
          runbook: docs/runbook.md#jvmgcoverhead

      - alert: JvmGcDeathSpiral
        expr: jvm:jvm_gc_pause_seconds:rate5m > 0.5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            GC pauses take {{ $value | humanizePercentage }} of the time, and little work gets done.
          runbook: docs/runbook.md#jvmgcdeathspiral

      # Where single pauses are not seen, as in host mode, their mean stands in for the longest.
      - alert: JvmLongGcPause
        expr: |
          max_over_time(jvm_gc_recent_longest_pause_seconds[5m]) > 2
          or increase(jvm_gc_collection_seconds_sum{gc!~".*Cycles"}[5m]) / (increase(jvm_gc_collection_seconds_count[5m]) > 0) > 2
            unless ignoring (gc) jvm_gc_recent_longest_pause_seconds
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $labels.gc }} paused the application for {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#jvmlonggcpause

      - alert: JvmStalled
        expr: jvm_stalled_seconds > 5
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            the JVM has been stopped for {{ $value | humanizeDuration }}, and still is.
          runbook: docs/runbook.md#jvmstalled

      - alert: JvmSlowSafepoints
        expr: rate(jvm_safepoint_sync_seconds_total[5m]) > 0.02
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            waiting for threads to reach safepoints takes {{ $value | humanizePercentage }} of the time.
          runbook: docs/runbook.md#jvmslowsafepoints

      # A counter that is above 0 at its first scrape shows no increase, so a young JVM is judged by its total.
      - alert: JvmOutOfMemory
        expr: |
          increase(jvm_resource_exhausted_total[10m]) > 0
          or jvm_resource_exhausted_total > 0 and ignoring (resource) time() - process_start_time_seconds < 600
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            OutOfMemoryError ({{ $labels.resource }}).
          runbook: docs/runbook.md#jvmoutofmemory

      - alert: JvmMetaspaceNearLimit
        expr: jvm_memory_pool_used_bytes{pool=~"Metaspace|Compressed Class Space"} / (jvm_memory_pool_max_bytes > 0) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $labels.pool }} is {{ $value | humanizePercentage }} full.
          runbook: docs/runbook.md#jvmmetaspacenearlimit

      # One code heap overflows into the next, so only their sum matters.
      - alert: JvmCodeCacheNearLimit
        expr: |
          sum without (pool) (jvm_memory_pool_used_bytes{pool=~"Code ?Cache|CodeHeap .*|JIT code cache"})
          / sum without (pool) (jvm_memory_pool_max_bytes{pool=~"Code ?Cache|CodeHeap .*|JIT code cache"} > 0) > 0.9
        for: 15m
        labels: {severity: warning, pool: code_cache}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            the code cache is {{ $value | humanizePercentage }} full.
          runbook: docs/runbook.md#jvmcodecachenearlimit

      - alert: JvmContainerMemoryNearLimit
        expr: jvm_container_memory_unreclaimable_bytes / jvm_container_memory_limit_bytes > 0.95
        for: 5m
        labels: {severity: critical, pool: container}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            the container uses {{ $value | humanizePercentage }} of its memory limit, at which the kernel kills it.
          runbook: docs/runbook.md#jvmcontainermemorynearlimit

      - alert: JvmDeadlock
        expr: jvm_threads_deadlocked > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $value }} threads are deadlocked.
          runbook: docs/runbook.md#jvmdeadlock

      - alert: JvmThreadLeak
        expr: |
          jvm_threads_current > 500
          and min_over_time(jvm_threads_current[30m]) > min_over_time(jvm_threads_current[30m] offset 30m) + 25
          and min_over_time(jvm_threads_current[30m] offset 30m) > min_over_time(jvm_threads_current[30m] offset 1h) + 25
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $value }} threads, and the number keeps growing.
          runbook: docs/runbook.md#jvmthreadleak

      # Programs of every kind export process_*: jvm_threads_current keeps this rule and the next two to JVMs.
      - alert: JvmFileDescriptorLeak
        expr: |
          process_open_fds
          and predict_linear(process_open_fds[90m], 6 * 3600) > process_max_fds
          and min_over_time(process_open_fds[30m]) > min_over_time(process_open_fds[30m] offset 30m) + 10
          and min_over_time(process_open_fds[30m] offset 30m) > min_over_time(process_open_fds[30m] offset 1h) + 10
          and jvm_threads_current
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $value }} open file descriptors, which at this rate run out within 6 hours.
          runbook: docs/runbook.md#jvmfiledescriptorleak

      - alert: JvmFileDescriptorsNearLimit
        expr: process_open_fds / (process_max_fds > 0) > 0.9 and jvm_threads_current
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            {{ $value | humanizePercentage }} of the file descriptors are in use.
          runbook: docs/runbook.md#jvmfiledescriptorsnearlimit

      # In host mode a restart is a new pid: the alert is on a young JVM whose app has had three others start and end.
      - alert: JvmRestartLoop
        expr: |
          changes(process_start_time_seconds{pid=""}[30m]) >= 3 and last_over_time(jvm_threads_current[30m])
          or process_start_time_seconds{pid!=""} > time() - 1800 and jvm_threads_current and ignoring (pid) count without (pid) (
            last_over_time(process_start_time_seconds{pid!=""}[30m]) > time() - 1800 unless process_start_time_seconds
          ) >= 3
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            restarted at least 3 times in 30 minutes.
          runbook: docs/runbook.md#jvmrestartloop

      # A target is ours if its job's name says so, if it has answered lately, or if this alert already has it.
      - alert: JvmExporterDown
        expr: |
          up == 0 and on (job, instance) (
            up{job=~"jvm|.*jvm[-_]exporter.*"} or last_over_time(jvm_exporter_build_info[1h]) or ALERTS{alertname="JvmExporterDown"}
          )
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $labels.instance }}:
            the exporter does not answer.
          runbook: docs/runbook.md#jvmexporterdown

      # Other sources have periods of their own, some of them long.
      - alert: JvmExporterStale
        expr: jvm_exporter_collector_age_seconds{collector=~"memory|perfdata"} > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            memory pools were last sampled {{ $value | humanizeDuration }} ago.
          runbook: docs/runbook.md#jvmexporterstale

      - alert: JvmExporterCollectorFailing
        expr: jvm_exporter_collector_success == 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: >-
            {{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}{{ with $labels.file }} ({{ . }}){{ end }}:
            the source {{ $labels.collector }} is failing.
          runbook: docs/runbook.md#jvmexportercollectorfailing
