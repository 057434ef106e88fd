# ZooKeeper, alone or in an ensemble. A bean for each client's connection would be too many series, so those are left out.
includeObjectNames: ["org.apache.ZooKeeperService:*"]
excludeObjectNames:
  - "org.apache.ZooKeeperService:name1=Connections,*"
  - "org.apache.ZooKeeperService:name3=Connections,*"
lowercaseOutputName: true
rules:
  - pattern: '^[\w.]+<[^>]*><>Packets(Received|Sent):'
    name: zookeeper_packets_$1_total
    help: Packets to or from clients.
    type: COUNTER
  - pattern: '^[\w.]+<[^>]*><>(Avg|Min|Max)RequestLatency:'
    name: zookeeper_$1_request_latency_seconds
    help: Since the start, or since the statistics were reset.
    valueFactor: 0.001
    type: GAUGE
  - pattern: '^[\w.]+<[^>]*><>(num_alive_connections|outstanding_requests|node_count|watch_count|quorum_size):'
    attrNameSnakeCase: true
    name: zookeeper_$1
    help: As the server counts it now.
    type: GAUGE
  - pattern: '^[\w.]+<[^>]*><>(Data|Log)DirSize:'
    name: zookeeper_$1_dir_bytes
    help: The size of the folder.
    type: GAUGE
  - pattern: '^[\w.]+<[^>]*><>(auth_failed|fsync_threshold_exceed)_count:'
    attrNameSnakeCase: true
    name: zookeeper_$1_total
    help: How often it has happened.
    type: COUNTER
  - pattern: '^[\w.]+<name0=[^,]+, name1=[^,]+, name2=(Leader|Follower|Observer)><>TickTime:'
    name: zookeeper_role
    help: Always 1; absent for a server that is alone.
    labels: {role: "$1"}
    value: 1
    type: GAUGE
