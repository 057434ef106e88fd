# A Kafka broker or controller. A bean's further properties become labels, so a rule comes once for each number of them.
includeObjectNames: ["kafka.*:*"]
lowercaseOutputName: true
lowercaseOutputLabelNames: true
rules:
  # Of a meter only the count is kept: Prometheus makes its own rates.
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)PerSec, ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+)><>Count:'
    name: kafka_$1_$2_$3_total
    labels: {"$4": "$5", "$6": "$7", "$8": "$9"}
    type: COUNTER
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)PerSec, ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+)><>Count:'
    name: kafka_$1_$2_$3_total
    labels: {"$4": "$5", "$6": "$7"}
    type: COUNTER
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)PerSec, ([^,=]+)=([^,>]+)><>Count:'
    name: kafka_$1_$2_$3_total
    labels: {"$4": "$5"}
    type: COUNTER
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)PerSec><>Count:'
    name: kafka_$1_$2_$3_total
    type: COUNTER

  # Gauges
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+), ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+)><>Value:'
    name: kafka_$1_$2_$3
    labels: {"$4": "$5", "$6": "$7", "$8": "$9"}
    type: GAUGE
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+), ([^,=]+)=([^,>]+), ([^,=]+)=([^,>]+)><>Value:'
    name: kafka_$1_$2_$3
    labels: {"$4": "$5", "$6": "$7"}
    type: GAUGE
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+), ([^,=]+)=([^,>]+)><>Value:'
    name: kafka_$1_$2_$3
    labels: {"$4": "$5"}
    type: GAUGE
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)><>Value:'
    name: kafka_$1_$2_$3
    type: GAUGE

  # Timers and histograms
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)Ms, ([^,=]+)=([^,>]+)><>(50|95|99)thPercentile:'
    name: kafka_$1_$2_$3_seconds
    labels: {"$4": "$5", quantile: "0.$6"}
    valueFactor: 0.001
    type: GAUGE
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)Ms><>(50|95|99)thPercentile:'
    name: kafka_$1_$2_$3_seconds
    labels: {quantile: "0.$4"}
    valueFactor: 0.001
    type: GAUGE
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+), ([^,=]+)=([^,>]+)><>Count:'
    name: kafka_$1_$2_$3_observations_total
    labels: {"$4": "$5"}
    type: COUNTER
  - pattern: '^kafka\.([\w.]+)<type=([\w-]+), name=([\w-]+)><>Count:'
    name: kafka_$1_$2_$3_observations_total
    type: COUNTER

  # Listeners
  - pattern: '^kafka\.server<type=socket-server-metrics, listener=([^,]+), networkProcessor=(\d+)><>([a-z-]+)-total:'
    name: kafka_listener_$3_total
    labels: {listener: "$1", processor: "$2"}
    type: COUNTER
  - pattern: '^kafka\.server<type=socket-server-metrics, listener=([^,]+), networkProcessor=(\d+)><>connection-count:'
    name: kafka_listener_connections
    labels: {listener: "$1", processor: "$2"}
    type: GAUGE
