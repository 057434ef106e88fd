listen: '[::1]:9500'
legacy_names: yes
ready_stall_limit: 1m30s
tls_server_config:
  cert_file: server.crt
  key_file: server.key
  client_ca_file: ca.crt
  client_auth_type: RequireAndVerifyClientCert
  min_version: TLS13
basic_auth_users:
  prom: $2y$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW
thresholds:
  - &spike
    name: 'spike, "old": é'
    pool: G1 Old Gen
    above: 12.5 %
  - {<<: *spike, name: 'null', pool: HEAP, kind: Collection_Usage, above: 1.5G}
  - {name: buffers, pool: direct, kind: usage, above: " 512 mb "}
collectors:
  allocation: true
  buffer_pools: true
  class_histogram: {enabled: true, period: 1m30s, top: 7}
  class_loaders: {enabled: true, period: 1m30s, top: 7}
  classes: true
  code_cache: {enabled: true, period: 1m30s}
  compilation: true
  compiler: true
  compiler_config: true
  container: true
  cpu_roles: true
  deadlocks: {enabled: true, period: 1m30s}
  environment: {enabled: true, names: [PATH]}
  finalization: true
  gc_collections: true
  gc_config: true
  gc_pauses: true
  gc_regions: true
  gc_work: true
  hotspot: true
  machine: true
  memory: true
  modules: {enabled: true, max_series: 7}
  monitors: true
  native_libraries: {enabled: true, max_series: 7, period: 1m30s}
  native_memory: {enabled: true, period: 1m30s}
  openj9_compilation: true
  openj9_gc: true
  openj9_gc_threads: off
  openj9_native_memory: true
  openj9_old_pool: true
  out_of_memory: true
  platform: true
  process: true
  runtime: true
  safepoints: true
  stalls: true
  system_properties: {enabled: true, names: [java.version, user.timezone], period: 1m30s}
  thread_groups: {enabled: true, max_groups: 7, patterns: ['http-*'], period: 1m30s}
  thread_states: true
  threads: true
  virtual_threads: true
  vm_flags: {enabled: true, names: [MaxHeapSize]}
host:
  include_apps: ['*.jar', Main]
  exclude_apps: [sun.tools.*]
  include_users: [app, 1000]
  exclude_users: root
  verbose_gc_logs: [logs/gc*.xml]
  poll_interval: 100ms
