#pragma once

#include <openssl/types.h>

#include <string>

#include "exporter/config/web_config.h"

// Puts what `httpServer.ssl` says into an SSL_CTX. Each function throws std::runtime_error with a cause that names the
// key and the file, but nothing secret.

namespace jvm_exporter {

class OpenSsl;

/// The key of that alias, or else the store's only key, with its chain.
void UseKeyStore(const OpenSsl& ssl, SSL_CTX* context, const KeyStoreFile& file, const std::string& alias);

/// As in Java, that is its trusted certificates and each key's own, but not the rest of a key's chain.
void TrustKeyStore(const OpenSsl& ssl, SSL_CTX* context, const KeyStoreFile& file);

/// Offers those of the `cipher_suites` that OpenSSL has, and no version of TLS that is left without one.
void UseCipherSuites(const OpenSsl& ssl, SSL_CTX* context, const TlsConfig& config);

}  // namespace jvm_exporter
