#pragma once

#include <sys/types.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

// How another process finds the agent in this one. The address is the name of an empty mapping, so it needs no file and
// no descriptor, goes with the process, and is for those to read who may read its /proc/PID/maps.

namespace jvm_exporter {

struct Beacon {
  /// As the process itself knows it, which in a container is not as others do.
  pid_t pid = 0;
  bool has_tls = false;
  /// In numbers, as it is bound.
  std::string host;
  std::uint16_t port = 0;

  [[nodiscard]] bool is_everywhere() const { return host == "0.0.0.0"; }
};

/// This process's beacon. It shows once there is an address, and not where the kernel refuses. Thread-safe.
class Lighthouse {
 public:
  void SetAddress(std::string host, std::uint16_t port);
  void SetTls(bool has_tls);

 private:
  void Show();

  std::mutex mutex_;
  Beacon beacon_;
  void* mapping_ = nullptr;
};

/// From the text of a process's `maps`; nothing if it has none. Any process can show any address.
std::optional<Beacon> FindBeacon(std::string_view maps);

}  // namespace jvm_exporter
