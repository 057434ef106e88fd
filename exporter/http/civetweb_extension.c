// civetweb itself, made fit to be a guest in another program's process.

#include <signal.h>
#include <sys/socket.h>

// Its threads would set SIGPIPE to ignored, for the application and all its children. They have it blocked instead.
#define sigaction(number, action, previous) ((void)0)
// It would set close-on-exec only after bind and listen, and the application may start a child meanwhile.
#define socket(domain, type, protocol) socket(domain, (type) | SOCK_CLOEXEC, protocol)

#include <civetweb.c>

#include "exporter/http/civetweb_extension.h"

int mg_listening_socket(const struct mg_context* context) { return context->listening_sockets[0].sock; }

int mg_is_whole_request_head(const char* bytes, int size) { return get_http_header_len(bytes, size) != 0; }

void mg_serve_socket(struct mg_context* context, int socket, int is_tls) {
  struct socket client = {.sock = socket, .lsa = context->listening_sockets[0].lsa, .is_ssl = is_tls != 0};
  socklen_t size = sizeof(client.rsa);
  getpeername(socket, &client.rsa.sa, &size);
  produce_socket(context, &client);
}

void mg_replace_ssl_ctx(struct mg_context* context, void* ssl_ctx) {
  mg_lock_context(context);
  context->dd.ssl_ctx = ssl_ctx;
  mg_unlock_context(context);
}
