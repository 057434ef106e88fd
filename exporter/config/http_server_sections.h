#pragma once

#include <optional>

#include "exporter/config/declaration.h"
#include "exporter/config/web_config.h"

// The parts of `httpServer`, and what each means once it has been read at `at`.

namespace jvm_exporter {

// authentication_keys.cc
Declared<std::optional<HttpServer::Basic>> AuthenticationKeys();
Users UsersOf(const Setting& at, const HttpServer::Basic& basic);

// ssl_keys.cc
Declared<HttpServer::Ssl> SslKeys();
TlsConfig TlsOf(const Setting& at, const HttpServer::Ssl& ssl);

}  // namespace jvm_exporter
