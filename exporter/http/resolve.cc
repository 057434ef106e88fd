#include "exporter/http/resolve.h"

#include <stdexcept>

namespace jvm_exporter {

SocketAddresses Resolve(const std::string& host, std::uint16_t port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found); error != 0)
    throw std::runtime_error(gai_strerror(error));
  return {found, freeaddrinfo};
}

}  // namespace jvm_exporter
