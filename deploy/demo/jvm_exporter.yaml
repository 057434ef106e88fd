# The sample application's spike and its leak cross the first threshold. Nothing that it keeps crosses the second.
thresholds:
  - name: old_spike
    pool: old
    kind: usage
    above: 55%
  - name: old_after_gc
    pool: old
    kind: collection_usage
    above: 85%
