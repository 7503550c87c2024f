# An agent of yours with the MCP proxy beside it: see docs/deploy.md.
services:
  mcp:
    build: ../..
    image: pdp:local
    restart: unless-stopped
    command: [mcp, serve, --trust-local, "--listen=127.0.0.1:8090", --config=/etc/pdp/servers.json]
    # Only this container gets the tokens, so the agent cannot go round it.
    environment:
      PDP_URL: ${PDP_URL:?set it in .env}
      PDP_TOKEN: ${PDP_TOKEN:?set it in .env}
      ISSUES_TOKEN: ${ISSUES_TOKEN:?set it in .env}
    volumes: ["./servers.json:/etc/pdp/servers.json:ro"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 512m
    healthcheck:
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8090/healthz"]
      interval: 5s

  agent:
    image: registry.example/agent:v1.0.0
    # The two share a loopback address, which no other container reaches.
    network_mode: service:mcp
    environment:
      # Use whatever setting tells your agent where a server is.
      ISSUES_MCP_URL: http://127.0.0.1:8090/issues
    depends_on:
      mcp: {condition: service_healthy}
