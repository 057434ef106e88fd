#pragma once

#include <netdb.h>

#include <cstdint>
#include <memory>
#include <string>

namespace jvm_exporter {

struct SocketAddresses {
  /// A list by `ai_next`. If it is null, `problem` has the resolver's reason.
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> first;
  const char* problem;
};

/// The TCP addresses of a name or of a numeric host.
SocketAddresses Resolve(const std::string& host, std::uint16_t port);

}  // namespace jvm_exporter
