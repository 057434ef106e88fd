# A whole configuration for one JVM and an Alertmanager on this machine:
#   prometheus --config.file=deploy/prometheus/prometheus.yaml
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]

scrape_configs:
  # Agents and host-mode exporters alike. Give a host-mode target no label `app` or `pid`: they tell its JVMs apart.
  - job_name: jvm
    static_configs:
      - targets: ["127.0.0.1:9404"]
