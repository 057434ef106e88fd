# For /etc/grafana/provisioning/dashboards/. Put the files of dashboards/json/ at the path below.
apiVersion: 1
providers:
  - name: jvm_exporter
    folder: JVM
    type: file
    options:
      path: /var/lib/grafana/dashboards/jvm_exporter
