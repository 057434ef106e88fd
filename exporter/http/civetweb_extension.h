#pragma once

// What civetweb 1.15 does not offer: a way to accept its connections for it, and to change its certificate.

#include <civetweb.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The first listening socket.
int mg_listening_socket(const struct mg_context* context);

/// Whether a worker that has read these bytes would stop waiting for more, be they a request or nonsense.
int mg_is_whole_request_head(const char* bytes, int size);

/// Gives a non-blocking socket to the workers, who close it. Waits while their queue is full.
void mg_serve_socket(struct mg_context* context, int socket, int is_tls);

/// Handshakes use this SSL_CTX from now on. The previous one may then be freed: connections hold their own references.
void mg_replace_ssl_ctx(struct mg_context* context, void* ssl_ctx);

#ifdef __cplusplus
}
#endif
