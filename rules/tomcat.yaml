# Tomcat's connectors, thread pools, servlets and sessions. An embedded Tomcat has the domain `Tomcat`.
includeObjectNames: ["Catalina:*", "Tomcat:*"]
lowercaseOutputName: true
rules:
  - pattern: '^\w+<type=Server><>serverNumber: (.+)'
    name: tomcat_version
    help: Always 1.
    labels: {version: "$1"}
    value: 1
    type: GAUGE

  - pattern: '^\w+<type=GlobalRequestProcessor, name="([^"]+)"><>(request|error)Count:'
    name: tomcat_connector_$2s_total
    help: The connector's $2s.
    labels: {connector: "$1"}
    type: COUNTER
  - pattern: '^\w+<type=GlobalRequestProcessor, name="([^"]+)"><>bytes(Received|Sent):'
    name: tomcat_connector_$2_bytes_total
    help: Bytes that the connector has moved.
    labels: {connector: "$1"}
    type: COUNTER
  - pattern: '^\w+<type=GlobalRequestProcessor, name="([^"]+)"><>processingTime:'
    name: tomcat_connector_processing_seconds_total
    help: Time spent on the connector's requests.
    labels: {connector: "$1"}
    valueFactor: 0.001
    type: COUNTER
  - pattern: '^\w+<type=ThreadPool, name="([^"]+)"><>(current_thread_count|current_threads_busy|max_threads|connection_count|max_connections):'
    attrNameSnakeCase: true
    name: tomcat_connector_$2
    help: Of the connector's pool; threads are -1 if it shares an executor.
    labels: {connector: "$1"}
    type: GAUGE
  - pattern: '^\w+<type=Executor, name=([^,>]+)><>(active_count|pool_size|max_threads|queue_size):'
    attrNameSnakeCase: true
    name: tomcat_executor_$2
    help: Of a shared executor.
    labels: {executor: "$1"}
    type: GAUGE

  - pattern: '^\w+<j2eeType=Servlet, WebModule=//([^,/]+)([^,]*), name=([^,]+), [^>]*><>(request|error)Count:'
    name: tomcat_servlet_$4s_total
    help: The servlet's $4s.
    labels: {host: "$1", context: "$2", servlet: "$3"}
    type: COUNTER
  - pattern: '^\w+<j2eeType=Servlet, WebModule=//([^,/]+)([^,]*), name=([^,]+), [^>]*><>processingTime:'
    name: tomcat_servlet_processing_seconds_total
    help: Time spent in the servlet.
    labels: {host: "$1", context: "$2", servlet: "$3"}
    valueFactor: 0.001
    type: COUNTER

  - pattern: '^\w+<type=Manager, host=([^,]+), context=([^,>]+)><>activeSessions:'
    name: tomcat_sessions_active
    help: Sessions that are open.
    labels: {host: "$1", context: "$2"}
    type: GAUGE
  - pattern: '^\w+<type=Manager, host=([^,]+), context=([^,>]+)><>sessionCounter:'
    name: tomcat_sessions_opened_total
    help: Sessions that were opened.
    labels: {host: "$1", context: "$2"}
    type: COUNTER
  - pattern: '^\w+<type=Manager, host=([^,]+), context=([^,>]+)><>(expired|rejected)Sessions:'
    name: tomcat_sessions_$3_total
    help: Sessions that were $3.
    labels: {host: "$1", context: "$2"}
    type: COUNTER
