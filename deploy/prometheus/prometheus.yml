global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The alerts and the dashboard expect this name.
  - job_name: pdp
    static_configs:
      - targets: ["pdp:8080"]
