# Regulome beside the official Neo4j image. See docs/deployment.md.
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to at least 8 characters}
      NEO4J_server_memory_heap_max__size: 1536m
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_memory_transaction_max: 768m
      NEO4J_db_transaction_monitor_check_interval: 200ms
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
    ports:
      # Loopback only: this password is an administrator's.
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: ["CMD-SHELL", "wget --quiet --spider http://localhost:7474"]
      interval: 5s
      retries: 30

  regulome:
    build: .
    restart: unless-stopped
    init: true
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      REGULOME_NEO4J_URI: bolt://neo4j:7687
      REGULOME_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to at least 8 characters}
      REGULOME_TOKEN: ${REGULOME_TOKEN:-}
      REGULOME_ALLOWED_HOSTS: ${REGULOME_ALLOWED_HOSTS:-}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - workspace:/home/regulome/.regulome
      - ${STUDY_DIR:-.}:/study:ro

volumes:
  graph:
  workspace:
