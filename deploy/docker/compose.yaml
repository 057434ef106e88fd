# A sample JVM under the agent, with Prometheus and Grafana, all published on loopback only. From the top of a checkout:
#   docker compose -f deploy/docker/compose.yaml up
name: jvm-exporter

services:
  agent:
    image: jvm_exporter
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    # A new volume belongs to root.
    user: root
    entrypoint: [install, -m, "0644", /usr/lib/libjvm_exporter.so, /opt/jvm_exporter/]
    volumes:
      - agent:/opt/jvm_exporter

  app:
    image: eclipse-temurin:21-jdk
    depends_on:
      agent: {condition: service_completed_successfully}
    environment:
      JAVA_TOOL_OPTIONS: -agentpath:/opt/jvm_exporter/libjvm_exporter.so=9404:/demo/jvm_exporter.yaml
    # The last three flags let the sample freeze its JVM.
    command: >-
      java -Xms256m -Xmx256m -XX:+UseG1GC -Xbatch -XX:-TieredCompilation -XX:-UseCountedLoopSafepoints
      /demo/SampleApp.java
    volumes:
      - agent:/opt/jvm_exporter:ro
      - ../demo:/demo:ro
    ports: ["127.0.0.1:9404:9404"]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
    volumes:
      - ../../dashboards/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ../../dashboards/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ../../dashboards/json:/var/lib/grafana/dashboards/jvm_exporter:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  agent:
