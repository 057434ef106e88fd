# Stands for a Deployment that you already have. The label `jvm-exporter` is all that it needs.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels:
    jvm-exporter: agent
spec:
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
      annotations:
        # Optional: the agent's configuration file.
        jvm-exporter/config: |
          state_dir: /var/lib/jvm_exporter
          thresholds:
            - {name: old_after_gc, pool: old, kind: collection_usage, above: 80%}
    spec:
      containers:
        - name: shop
          image: registry.example.com/shop:1.0
          env:
            - name: JAVA_TOOL_OPTIONS
              value: -XX:MaxRAMPercentage=75
          ports:
            - name: http
              containerPort: 8080
