# What kustomization.yaml copies into the application's container. This object itself is not sent to the cluster.
apiVersion: jvm-exporter.local/v1
kind: JvmExporterContainer
metadata:
  name: jvm-exporter
  annotations:
    config.kubernetes.io/local-config: "true"
variable: JAVA_TOOL_OPTIONS
option: -agentpath:/opt/jvm_exporter/libjvm_exporter.so=9404:/etc/jvm_exporter/config.yaml
port:
  name: jvm-metrics
  containerPort: 9404
agentMount:
  name: jvm-exporter
  mountPath: /opt/jvm_exporter
  readOnly: true
stateMount:
  name: jvm-exporter-state
  mountPath: /var/lib/jvm_exporter
configMount:
  name: jvm-exporter-config
  mountPath: /etc/jvm_exporter
  readOnly: true
