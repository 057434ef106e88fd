listen: 127.0.0.1:9404
legacy_names: true
ready_stall_limit: 1m30s
thresholds:
  - name: old_spike
    pool: old
    kind: usage
    above: 90%
  - name: live_data
    pool: G1 Old Gen
    kind: collection_usage
    above: 1.5GiB
host:
  include_apps: ["*.jar"]
  verbose_gc_logs: [/var/log/gc*.xml]
  poll_interval: 100ms
