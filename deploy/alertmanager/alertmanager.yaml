# Sends one notification for each JVM in trouble, with the worst of its symptoms. Put your own receiver below.
route:
  receiver: on-call
  group_by: [job, instance, app, file]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    - matchers: [severity = info]
      receiver: nobody

receivers:
  - name: on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/
  - name: nobody

inhibit_rules:
  # A full heap brings on all of these, and the sampler leaves it alone on purpose.
  - source_matchers: [alertname =~ JvmGcDeathSpiral|JvmHeapFullAfterGc]
    target_matchers: [alertname =~ JvmGcOverhead|JvmLongGcPause|JvmHeapLeak|JvmExporterStale]
    equal: [job, instance, pid, file]
  - source_matchers: [alertname = JvmStalled]
    target_matchers: [alertname = JvmExporterStale]
    equal: [job, instance, pid, file]
  - source_matchers: [alertname =~ JvmHeapFullAfterGc|Jvm.*NearLimit]
    target_matchers: [alertname = JvmMemoryThresholdCrossed]
    equal: [job, instance, pid, file, pool]
  - source_matchers: [alertname = JvmFileDescriptorsNearLimit]
    target_matchers: [alertname = JvmFileDescriptorLeak]
    equal: [job, instance, pid, file]
