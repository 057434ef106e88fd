# For compose.yaml, which mounts the rule file beside this one.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: jvm
    static_configs:
      - targets: ["app:9404"]
