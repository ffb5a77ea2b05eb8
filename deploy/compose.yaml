# A server, a worker and PostgreSQL on one host. docs/server.md has the commands.

x-pipejudge: &pipejudge
  image: pipejudge
  restart: unless-stopped
  init: true
  environment:
    PIPEJUDGE_DATABASE: postgresql://pipejudge@database/pipejudge
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    # A proxy on this host arrives from the network's gateway, whose address Docker chooses.
    # Believing any caller's X-Forwarded-Proto only marks that caller's own cookie Secure.
    FORWARDED_ALLOW_IPS: "*"
  depends_on:
    database:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # It faces the network, so it gets no access to Docker.
  server:
    <<: *pipejudge
    build: ..
    command: [serve, --host, 0.0.0.0, --port, "8000", --no-worker]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      # For `up --wait`. A shell takes less from the judging cores than Python would.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8000"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *pipejudge
    command: [worker]
    group_add: ["${DOCKER_GID:?Set DOCKER_GID in deploy/.env}"]
    volumes:
      - /var/run/docker.sock:/var/run/docker.sock
      - cache:/home/pipejudge
    stop_grace_period: 30s

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: pipejudge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    shm_size: 256m
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the first start has a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pipejudge]
      interval: 2s
      retries: 30

volumes:
  cache:
  database:
