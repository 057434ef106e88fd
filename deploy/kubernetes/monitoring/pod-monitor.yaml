# Scrapes agents and host-mode pods in every namespace, once they are running.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: jvm-exporter
spec:
  namespaceSelector:
    any: true
  selector:
    matchExpressions:
      - {key: jvm-exporter, operator: Exists}
  podMetricsEndpoints:
    - port: jvm-metrics
      interval: 15s
      relabelings:
        - {action: keep, sourceLabels: [__meta_kubernetes_pod_phase], regex: Running}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
