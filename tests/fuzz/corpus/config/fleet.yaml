listen: "${HOST:-localhost}:9404-9420"
labels: {zone: "${ZONE:-a}"}
metrics_path: /prom
native_histograms: true
push: {url: "https://me:secret@gateway:9091", protocol: otlp, headers: {Key: a}, tls_config: {ca_file: a}, interval: 5s}
