httpServer:
  metrics: {path: /custom/metrics}
  threads: {minimum: 1, maximum: 10, keepAliveTime: 120}
  authentication:
    basic: {username: "${PATH}", algorithm: PBKDF2WithHmacSHA1, salt: s, passwordHash: "AB:cd", keyLength: 2}
  ssl:
    mutualTLS: true
    keyStore: {filename: a.jks, type: JKS, password: "${PATH}"}
    trustStore: {filename: b.p12}
    certificate: {alias: a}
    protocols: TLSv1.2, TLSv1.3
    ciphers: TLS_AES_128_GCM_SHA256,
