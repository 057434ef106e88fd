#pragma once

#include <netdb.h>

#include <cstdint>
#include <memory>
#include <string>

namespace jvm_exporter {

/// A list, by `ai_next`, that is never empty.
using SocketAddresses = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

/// The TCP addresses of a name or of a numeric host. Throws std::runtime_error with the resolver's reason.
SocketAddresses Resolve(const std::string& host, std::uint16_t port);

}  // namespace jvm_exporter
