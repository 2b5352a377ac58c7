# Matinee scaled out. Copy example.env to .env, fill it in, and run: docker compose up --build
name: matinee

x-matinee: &matinee
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: ${EXTRAS:-postgres,s3}
      TORCH_INDEX: ${TORCH_INDEX:-}
  env_file:
    - path: .env
      required: false
  environment:
    MATINEE_URL: https://${DOMAIN:?set DOMAIN in .env}
    SECRET_KEY: ${SECRET_KEY:?set SECRET_KEY in .env}
    S3_URL: ${S3_URL:?set S3_URL in .env}
    DATABASE_URL: postgres://matinee:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/matinee
    REDIS_URL: redis://redis:6379/0
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  web:
    <<: *matinee
    command: [serve, --only, web]
    deploy:
      replicas: 2
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz")
      start_period: 5m

  trainer:
    <<: *matinee
    command: [serve, --only, trainer]
    deploy:
      replicas: 2

  worker:
    <<: *matinee
    command: [serve, --only, worker, scheduler]

  proxy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: matinee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=matinee]
      interval: 5s
    restart: unless-stopped

  # It keeps nothing on disk, since a lost message is sent again.
  redis:
    image: redis:7
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  certificates:
  database:
