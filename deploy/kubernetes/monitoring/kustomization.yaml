# For the Prometheus Operator. Apply it once for the cluster, in a namespace and with labels that your Prometheus selects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - pod-monitor.yaml
  - prometheus-rule.yaml
