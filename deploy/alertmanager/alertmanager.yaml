# Sends one notification for each JVM in trouble and each severity, with the worst of its symptoms. Put your own receivers
# below. The waits are part of the times that docs/runbook.md gives.
route:
  receiver: on-call
  # With the severity, a page never waits in a group that a warning has opened.
  group_by: [job, instance, app, file, severity]
  group_wait: 10s
  group_interval: 20s
  repeat_interval: 4h
  routes:
    - matchers: [severity = warning]
      receiver: working-hours
    - matchers: [severity = info]
      receiver: nobody

receivers:
  - name: on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/
  - name: working-hours
    webhook_configs:
      - url: http://127.0.0.1:5001/warnings
  - name: nobody

inhibit_rules:
  # A full heap brings on all of these, and the sampler leaves it alone on purpose.
  - source_matchers: [alertname =~ JvmGcDeathSpiral|JvmAllocationStalls|JvmHeapFullAfterGc]
    target_matchers: [alertname =~ JvmGcOverhead|JvmLongGcPause|JvmHeapLeak|JvmExporterStale|JvmCpuPinned|JvmCpuThrottled]
    equal: [job, instance, pid, file]
  - source_matchers: [alertname = JvmStalled]
    target_matchers: [alertname = JvmExporterStale]
    equal: [job, instance, pid, file]
  - source_matchers: [alertname = JvmLongStall]
    target_matchers: [alertname = JvmSlowSafepoints]
    equal: [job, instance, pid, file]
  - source_matchers: [alertname =~ JvmHeapFullAfterGc|JvmHeapFillingFast|Jvm.*NearLimit]
    target_matchers: [alertname = JvmMemoryThresholdCrossed]
    equal: [job, instance, pid, file, pool]
  - source_matchers: [alertname = JvmFileDescriptorsNearLimit]
    target_matchers: [alertname =~ JvmFileDescriptorLeak|JvmFileDescriptorSurge]
    equal: [job, instance, pid, file]
