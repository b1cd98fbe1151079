# PROMPTGATE_TOKEN=$(openssl rand -hex 32) docker compose up
services:
  promptgate:
    build: .
    ports: ["127.0.0.1:8484:8484"]
    environment:
      PROMPTGATE_TOKEN: ${PROMPTGATE_TOKEN:-}
      PROMPTGATE_READ_TOKEN: ${PROMPTGATE_READ_TOKEN:-}
      PROMPTGATE_REDIS: redis://valkey:6379
      # PROMPTGATE_TEMPLATES: /catalog
    # volumes: ["./catalog:/catalog:ro"]
    depends_on:
      valkey: { condition: service_healthy }
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 15s
    restart: unless-stopped

  # Its port is not published: only promptgate can reach it.
  valkey:
    image: valkey/valkey:9-alpine
    command: [valkey-server, --appendonly, "yes"]
    volumes: ["valkey:/data"]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  valkey:
