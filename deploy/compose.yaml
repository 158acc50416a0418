# See docs/operating.md. POSTGRES_PASSWORD, and any setting of Qinghai's, go in a .env beside this file.
name: qinghai

x-part: &part
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    QINGHAI_HOME: /data
    DATABASE_URL: postgres://qinghai@postgres/qinghai
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *part
    command: [run, --only, web, --host, 0.0.0.0]
    # For the TLS proxy on this host, and nobody else.
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      start_period: 2m
  worker:
    <<: *part
    command: [run, --only, worker]
  scheduler:
    <<: *part
    command: [run, --only, scheduler]
  listener:
    <<: *part
    command: [run, --only, listener]
  telegram:
    <<: *part
    command: [run, --only, telegram]
    profiles: [telegram]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: qinghai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because the server that sets up a new database listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, qinghai]
      interval: 5s
      start_period: 1m
  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in it has to outlive a restart.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
