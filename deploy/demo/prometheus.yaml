# scripts/demo copies this beside the rule file, and writes targets.yaml with the port that it chose.
global:
  scrape_interval: 2s
  evaluation_interval: 2s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: jvm
    file_sd_configs:
      - files: [targets.yaml]
