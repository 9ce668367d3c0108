# Two Rasa replicas, two action servers, the desk, PostgreSQL and Redis. See docs/deployment.md.
name: attune

x-build: &build
  context: ..
  additional_contexts:
    attune: ${ATTUNE_SOURCE:-..}

x-settings: &settings
  ATTUNE_DATABASE_URL: postgresql://attune:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/attune
  ATTUNE_REDIS_URL: redis://redis:6379/0
  ATTUNE_SECRET: ${ATTUNE_SECRET:?set it in deploy/.env}

x-service: &service
  restart: unless-stopped
  init: true
  stop_grace_period: 30s

x-rasa: &rasa
  <<: *service
  build:
    <<: *build
    dockerfile: deploy/rasa.Dockerfile
  environment:
    <<: *settings
    ACTIONS_URL: http://actions:5055/webhook
  # Rasa keeps each classifier here, and the desk explains decisions with it.
  volumes: [state:/state]
  networks: [front, data]
  depends_on:
    postgres: {condition: service_healthy}

services:
  desk:
    <<: *service
    build:
      <<: *build
      dockerfile: deploy/server.Dockerfile
      target: desk
      args:
        VOICE: ${VOICE:-false}
    environment:
      <<: *settings
      ATTUNE_RASA_URL: http://rasa-a:5005,http://rasa-b:5005
      ATTUNE_DESK__METRICS_TOKEN: ${METRICS_TOKEN:?set it in deploy/.env}
      # Your proxy reaches the container from the bridge's private address.
      FORWARDED_ALLOW_IPS: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    # The one published port, for a TLS proxy on this host.
    ports: ["127.0.0.1:8000:8000"]
    volumes: [state:/state]
    networks: [front, data]
    depends_on:
      postgres: {condition: service_healthy}

  rasa-a: *rasa
  rasa-b: *rasa

  actions:
    <<: *service
    build:
      <<: *build
      dockerfile: deploy/server.Dockerfile
      target: actions
    deploy: {replicas: 2}
    networks: [front]

  postgres:
    <<: *service
    image: postgres:15
    environment:
      POSTGRES_USER: attune
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, attune]
      interval: 5s
      retries: 20
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [data]

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]
    networks: [data]

networks:
  # Reaches out, for your actions and the webhook.
  front:
  data: {internal: true}

volumes:
  postgres:
  state:
