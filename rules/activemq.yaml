# ActiveMQ Classic's brokers, queues and topics. Advisory topics, and beans for each client, are left out.
includeObjectNames:
  - "org.apache.activemq:type=Broker,brokerName=*"
  - "org.apache.activemq:type=Broker,brokerName=*,destinationType=Queue,destinationName=*"
  - "org.apache.activemq:type=Broker,brokerName=*,destinationType=Topic,destinationName=*"
excludeObjectNames: ["org.apache.activemq:destinationName=ActiveMQ.Advisory.*,*"]
lowercaseOutputName: true
rules:
  - pattern: '^[\w.]+<type=Broker, brokerName=([^,>]+)><>(Memory|Store|Temp)PercentUsage:'
    name: activemq_broker_$2_usage_ratio
    help: How much of its limit is used.
    labels: {broker: "$1"}
    valueFactor: 0.01
    type: GAUGE
  - pattern: '^[\w.]+<type=Broker, brokerName=([^,>]+)><>CurrentConnectionsCount:'
    name: activemq_broker_connections
    help: Connections that are open.
    labels: {broker: "$1"}
    type: GAUGE
  - pattern: '^[\w.]+<type=Broker, brokerName=([^,>]+)><>Total(Enqueue|Dequeue)Count:'
    name: activemq_broker_$2d_total
    help: Messages of all destinations.
    labels: {broker: "$1"}
    type: COUNTER

  - pattern: '^[\w.]+<type=Broker, brokerName=([^,]+), destinationType=(\w+), destinationName=([^>]+)><>(Enqueue|Dequeue|Dispatch|Expired)Count:'
    name: activemq_destination_$4_total
    help: The destination's messages.
    labels: {broker: "$1", type: "$2", destination: "$3"}
    type: COUNTER
  - pattern: '^[\w.]+<type=Broker, brokerName=([^,]+), destinationType=(\w+), destinationName=([^>]+)><>(queue_size|in_flight_count|consumer_count|producer_count):'
    attrNameSnakeCase: true
    name: activemq_destination_$4
    help: As the broker counts it now.
    labels: {broker: "$1", type: "$2", destination: "$3"}
    type: GAUGE
  - pattern: '^[\w.]+<type=Broker, brokerName=([^,]+), destinationType=(\w+), destinationName=([^>]+)><>MemoryPercentUsage:'
    name: activemq_destination_memory_usage_ratio
    help: How much of its limit is used. At 1, producers wait.
    labels: {broker: "$1", type: "$2", destination: "$3"}
    valueFactor: 0.01
    type: GAUGE
