# One machine: the service, its backups, Prometheus and Grafana. See docs/deploy.md.
name: speedbonbon

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Unlike the default driver, it rotates.

x-speedbonbon: &speedbonbon
  <<: *confined
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  volumes:
    - ./config:/etc/speedbonbon:ro
    - data:/var/lib/speedbonbon
    - backups:/var/backups/speedbonbon

services:
  speedbonbon:
    <<: *speedbonbon
    # The admin port is not published: it asks for no token.
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:50051:50051
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080
    mem_limit: 3g
    stop_grace_period: 60s

  backup:
    <<: *speedbonbon
    command: [backup-daily, --keep, "7"]
    environment:
      SPEEDBONBON_SERVER: speedbonbon:50051
    healthcheck:
      disable: true
    depends_on: [speedbonbon]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?put a password for Grafana in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/speedbonbon.json
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  data:
  backups:
  prometheus:
  grafana:
