tls_server_config: {cert_file: a.crt, key_file: a.key, min_version: TLS13}
basic_auth_users: {prom: "$2y$10$aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
thresholds: [&a {name: a, pool: heap, above: 512m}, {<<: *a, name: b}]
collectors: {threads: {enabled: true}}
