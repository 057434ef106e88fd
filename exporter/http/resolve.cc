#include "exporter/http/resolve.h"

namespace jvm_exporter {

SocketAddresses Resolve(const std::string& host, std::uint16_t port) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  return {{error == 0 ? found : nullptr, freeaddrinfo}, gai_strerror(error)};
}

}  // namespace jvm_exporter
