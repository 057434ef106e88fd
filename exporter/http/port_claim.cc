#include "exporter/http/port_claim.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cstddef>

namespace jvm_exporter {
namespace {

/// Returns the socket if `call`, which is bind or connect, succeeds.
Descriptor AtTheName(std::uint16_t port, const std::string& app, int (*call)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string name = "jvm_exporter/" + std::to_string(port) + "/" + app;
  const std::size_t size =
      offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.sun_path + 1, sizeof(address.sun_path) - 1);
  Descriptor opened(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (!opened || call(opened.get(), reinterpret_cast<const sockaddr*>(&address), size) != 0) return Descriptor();
  shutdown(opened.get(), SHUT_RD);
  return opened;
}

}  // namespace

Descriptor ClaimPort(std::uint16_t port, const std::string& app) { return AtTheName(port, app, bind); }

bool IsClaimed(std::uint16_t port, const std::string& app) { return static_cast<bool>(AtTheName(port, app, connect)); }

}  // namespace jvm_exporter
