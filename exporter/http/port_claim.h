#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "hooks/source/descriptor.h"

// Whose a port is. An agent that listens keeps a name in the abstract namespace of Unix sockets, which has the same
// reach as the port, needs no file and no password, and goes with the process.

namespace jvm_exporter {

/// The claim lasts as long as the descriptor. Nothing can be sent to it.
Descriptor ClaimPort(std::uint16_t port, const std::string& app);
bool IsClaimed(std::uint16_t port, const std::string& app);

/// Says when a JVM that has found a port busy may take it.
class PortWait {
 public:
  using Clock = std::chrono::steady_clock;

  /// Another application that has let go may be restarting.
  static constexpr std::chrono::seconds kCourtesy{60};

  void NoteBusy(bool by_the_same_app) {
    was_ours_ = by_the_same_app;
    free_since_.reset();
  }

  /// Returns whether it may be taken.
  bool NoteFree(Clock::time_point now) {
    if (!free_since_) free_since_ = now;
    return was_ours_ || now - *free_since_ >= kCourtesy;
  }

 private:
  bool was_ours_ = false;
  std::optional<Clock::time_point> free_since_;
};

}  // namespace jvm_exporter
