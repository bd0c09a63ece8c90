# prometheus.yml, for Compose's profile `replicas`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The alerts and the dashboard look for this name.
  - job_name: speedbonbon
    static_configs:
      - targets: ["replica-1:9464", "replica-2:9464", "replica-3:9464"]

# Alerts reach nobody until this names your Alertmanager.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["alertmanager:9093"]
