apiVersion: v1
kind: Namespace
metadata:
  name: jvm-exporter
  labels:
    # The other levels forbid hostPID and the two capabilities.
    pod-security.kubernetes.io/enforce: privileged
