apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: jvm-exporter
spec:
  selector:
    matchLabels:
      jvm-exporter: host
  template:
    metadata:
      labels:
        jvm-exporter: host
    spec:
      # Files and cgroups are reached through /proc/PID/root, so nothing of the node is mounted.
      hostPID: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
          effect: NoSchedule
      containers:
        - name: jvm-exporter
          image: jvm_exporter
          args: [host, "--web.listen-address=:9404"]
          ports:
            - name: jvm-metrics
              containerPort: 9404
          readinessProbe:
            httpGet:
              path: /-/healthy
              port: jvm-metrics
          resources:
            requests:
              cpu: 20m
              memory: 32Mi
            limits:
              memory: 256Mi
          securityContext:
            # Kubernetes gives added capabilities to no other user.
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            seccompProfile:
              type: RuntimeDefault
            capabilities:
              drop: [ALL]
              # For other users' /proc/PID/maps and /proc/PID/root, and for their PerfData files.
              add: [SYS_PTRACE, DAC_READ_SEARCH]
