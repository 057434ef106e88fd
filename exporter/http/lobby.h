#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "hooks/descriptor.h"

namespace jvm_exporter {

/// Accepts connections, and holds each until it has sent a whole request head or TLS hello. One thread does so for all
/// of them, so that clients who are silent or slow take up no worker.
class Lobby {
 public:
  static constexpr std::size_t kMaxHeadSize = 16384;
  /// The descriptors are the application's. When one more is needed, the longest wait is ended.
  static constexpr std::size_t kCapacity = 32;
  static constexpr std::chrono::seconds kPatience{10};

  /// Takes over a socket from which nothing has been read.
  using Admit = std::function<void(int socket, bool is_tls)>;

  explicit Lobby(bool expects_tls);
  ~Lobby();
  Lobby(const Lobby&) = delete;
  Lobby& operator=(const Lobby&) = delete;

  /// Returns only after Stop. It sleeps, with no timer, while no client is connected.
  void Run(int listener, const Admit& admit) noexcept;

  /// May be called from any thread, even before Run.
  void Stop(int listener) noexcept;

 private:
  using Clock = std::chrono::steady_clock;
  enum class Progress : std::uint8_t { kWaiting, kGone, kRequest, kTlsHello };

  struct Guest {
    int socket;
    Clock::time_point deadline;
  };

  void Accept(int listener, const Admit& admit);
  void Revisit(int socket, bool hung_up, const Admit& admit);
  [[nodiscard]] Progress Peek(int socket) const;
  /// The socket stays open.
  int Remove(std::vector<Guest>::iterator guest);

  const bool expects_tls_;
  /// Oldest first.
  std::vector<Guest> guests_;
  Descriptor epoll_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace jvm_exporter
