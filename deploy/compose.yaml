# One machine: the service, its backups, Prometheus and Grafana. See docs/deploy.md.
# The profile `replicas` runs three servers on PostgreSQL in place of the one.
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

x-replica: &replica
  <<: *speedbonbon
  profiles: [replicas]
  environment:
    SPEEDBONBON_LEDGER: postgresql://speedbonbon@postgres/speedbonbon
    SPEEDBONBON_SECRETS: /var/lib/speedbonbon-shared/secrets
    SPEEDBONBON_ARCHIVE: /var/lib/speedbonbon-shared/archive
    # The balancer, at whichever private address it gets. No replica's port is published.
    SPEEDBONBON_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  mem_limit: 3g
  stop_grace_period: 60s
  healthcheck:
    start_period: 1h # A new replica copies the whole ledger first.
  depends_on:
    postgres: {condition: service_healthy}

services:
  speedbonbon:
    <<: *speedbonbon
    profiles: &single ["", single] # The empty name is active when no profile is chosen.
    # The admin port is not published: it asks for no token.
    ports: &game-ports
      - ${PUBLISH_ON:-127.0.0.1}:50051:50051
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080
    mem_limit: 3g
    stop_grace_period: 60s

  backup: &backup
    <<: *speedbonbon
    profiles: *single
    command: [backup-daily, --keep, "7"]
    environment:
      SPEEDBONBON_SERVER: speedbonbon:50051
    healthcheck:
      disable: true
    depends_on: [speedbonbon]

  replica-1:
    <<: *replica
    volumes:
      - ./config:/etc/speedbonbon:ro
      - replica-1:/var/lib/speedbonbon
      - shared:/var/lib/speedbonbon-shared
      - backups:/var/backups/speedbonbon

  replica-2:
    <<: *replica
    volumes:
      - ./config:/etc/speedbonbon:ro
      - replica-2:/var/lib/speedbonbon
      - shared:/var/lib/speedbonbon-shared
      - backups:/var/backups/speedbonbon

  replica-3:
    <<: *replica
    volumes:
      - ./config:/etc/speedbonbon:ro
      - replica-3:/var/lib/speedbonbon
      - shared:/var/lib/speedbonbon-shared
      - backups:/var/backups/speedbonbon

  balancer:
    <<: *confined
    profiles: [replicas]
    image: haproxy:3.2
    read_only: true
    ports: *game-ports
    volumes:
      - ./haproxy:/usr/local/etc/haproxy:ro

  postgres:
    <<: *confined
    profiles: [replicas]
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: speedbonbon
      # `:?` would demand it in every profile. PostgreSQL itself refuses an empty one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    healthcheck:
      # Over TCP, on which it does not listen while it sets itself up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=speedbonbon]
      interval: 5s
      start_period: 5m
    shm_size: 256m
    stop_grace_period: 60s
    volumes:
      - postgres:/var/lib/postgresql/data

  backup-replicas:
    <<: *backup
    profiles: [replicas]
    environment:
      SPEEDBONBON_SERVER: balancer:50051
      SPEEDBONBON_SECRETS: /var/lib/speedbonbon-shared/secrets
    volumes:
      - ./config:/etc/speedbonbon:ro
      - shared:/var/lib/speedbonbon-shared:ro
    depends_on: [balancer]

  prometheus: &prometheus
    <<: *confined
    profiles: *single
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  prometheus-replicas:
    <<: *prometheus
    profiles: [replicas]
    command: [--config.file=/etc/prometheus/replicas.yml, --storage.tsdb.path=/prometheus]
    networks:
      default:
        aliases: [prometheus] # Where Grafana looks.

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
  replica-1:
  replica-2:
  replica-3:
  shared:
  postgres:
  prometheus:
  grafana:
