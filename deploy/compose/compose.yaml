# One replica, PostgreSQL and Prometheus on one machine: see docs/deploy.md.
services:
  pdp:
    build: ../..
    image: pdp:local
    restart: unless-stopped
    environment:
      PDP_ADMIN_TOKEN: ${PDP_ADMIN_TOKEN:?set it in .env}
      PDP_DATABASE_URL: postgres://pdp@postgres:5432/pdp?sslmode=disable
      # Outside the URL, a password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, database]
    volumes: ["journal:/var/lib/pdp"]
    read_only: true
    # The hooks' scratch folders.
    tmpfs: ["/tmp:size=512m,mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    # Requests get 20 seconds, and then the journal gets 20.
    stop_grace_period: 45s
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: pdp
      POSTGRES_DB: pdp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pdp]
      interval: 5s
      retries: 12

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ../prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

networks:
  database: {internal: true}

volumes:
  journal:
  postgres:
  prometheus:
