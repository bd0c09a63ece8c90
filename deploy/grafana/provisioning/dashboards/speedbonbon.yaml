apiVersion: 1
providers:
  - name: Speedbonbon
    type: file
    options:
      path: /etc/grafana/dashboards
