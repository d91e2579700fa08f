# Makegood and Temporal on one host. See docs/guides/deploying.md.
name: makegood

x-postgres: &postgres
  image: postgres:16.10-bookworm
  restart: unless-stopped
  command: [postgres, -c, max_connections=200]
  shm_size: 256mb
  healthcheck:
    # Over TCP, because a first start answers on the socket while it is still setting up.
    test: [CMD, pg_isready, --host=127.0.0.1]
    interval: 5s
    retries: 30

x-temporal-tool: &temporal-tool
  image: temporalio/admin-tools:1.31.0
  entrypoint: [/bin/sh]

x-makegood: &makegood
  build: { context: .., dockerfile: temporal-docker/Dockerfile }
  env_file: .env
  environment:
    DATABASE_URL: postgres://makegood:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/makegood
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_NAMESPACE: makegood
    TEMPORAL_UI_URL: ${TEMPORAL_UI_URL:-http://localhost:8233}
    PUBLIC_URL: ${PUBLIC_URL:?set it in .env}
    METRICS_TOKEN: ${METRICS_TOKEN:?set it in .env}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

x-running: &running
  <<: *makegood
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    migrate: { condition: service_completed_successfully }
    temporal-namespace: { condition: service_completed_successfully }

x-health: &health
  test: [CMD, node, -e, "fetch('http://127.0.0.1:8081/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
  interval: 10s
  start_period: 30s

services:
  postgres:
    <<: *postgres
    environment:
      POSTGRES_USER: makegood
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ['postgres:/var/lib/postgresql/data']

  # Apart from Makegood's, so that either can be restored or replaced alone.
  temporal-postgres:
    <<: *postgres
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${TEMPORAL_POSTGRES_PASSWORD:?set it in .env}
    volumes: ['temporal-postgres:/var/lib/postgresql/data']

  temporal-schema:
    <<: *temporal-tool
    command: [/temporal-schema.sh]
    environment:
      SQL_PASSWORD: ${TEMPORAL_POSTGRES_PASSWORD:?set it in .env}
    volumes: ['./temporal-schema.sh:/temporal-schema.sh:ro']
    depends_on:
      temporal-postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: '5432'
      POSTGRES_SEEDS: temporal-postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${TEMPORAL_POSTGRES_PASSWORD:?set it in .env}
      BIND_ON_IP: 0.0.0.0
      # Fixed for the life of Temporal's database.
      NUM_HISTORY_SHARDS: '64'
      DYNAMIC_CONFIG_FILE_PATH: config/dynamicconfig/makegood.yaml
    volumes: ['./temporal-settings.yaml:/etc/temporal/config/dynamicconfig/makegood.yaml:ro']
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '7233']
      interval: 5s
      retries: 60
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *temporal-tool
    command: [/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    volumes: ['./temporal-namespace.sh:/temporal-namespace.sh:ro']
    depends_on:
      temporal: { condition: service_healthy }

  # It has no sign-in, so it stays on loopback.
  temporal-web:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_DEFAULT_NAMESPACE: makegood
    ports: ['127.0.0.1:8233:8080']
    healthcheck:
      test: [CMD, wget, -q, --spider, 'http://127.0.0.1:8080/']
      interval: 10s
    depends_on:
      temporal: { condition: service_healthy }

  migrate:
    <<: *makegood
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *running
    command: [api]
    ports: ['127.0.0.1:8080:8080']
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *running
    command: [worker, --queue, live]
    deploy: { replicas: 2 }
    healthcheck: *health

  batch-worker:
    <<: *running
    command: [worker, --queue, batch]
    healthcheck: *health

  # For `docker compose run --rm cli …`.
  cli:
    <<: *makegood
    profiles: [cli]
    command: [--help]
    # Docker would create a missing folder for root, and `init` could not write to it.
    volumes:
      - { type: bind, source: ./tenants, target: /home/node/tenants, bind: { create_host_path: false } }
    depends_on:
      postgres: { condition: service_healthy }

volumes:
  postgres:
  temporal-postgres:
