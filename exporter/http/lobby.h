#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "exporter/http/alarm.h"
#include "exporter/http/cpu_budget.h"
#include "exporter/http/workers.h"
#include "hooks/source/descriptor.h"
#include "hooks/source/latch.h"
#include "hooks/source/native_thread.h"

namespace jvm_exporter {

/// Holds each new connection until it has sent a whole request head or TLS hello, and then gives it to the workers. One
/// thread does so for all of them, so that clients who are silent or slow take up no worker. That thread also keeps the
/// workers' time, and sleeps with no timer while nobody is waiting.
class Lobby {
 public:
  /// The descriptors are the application's. When one more is needed, the longest wait is ended.
  static constexpr std::size_t kCapacity = 32;
  static constexpr std::chrono::seconds kPatience{10};

  /// All three must outlive it.
  Lobby(Workers& workers, Alarm& alarm, CpuBudget& budget);
  ~Lobby();

  /// Sets the options of a listening socket that the lobby relies on.
  static void Prepare(int listener);

  void ExpectTls() { expects_tls_ = true; }

  /// Takes over a non-blocking socket from which nothing has been read.
  void Enter(Descriptor socket) noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  struct Guest {
    Descriptor socket;
    Clock::time_point deadline;
  };

  void Run();
  void Revisit(int socket, bool hung_up);
  void Expire();
  /// Nothing if the client has gone.
  [[nodiscard]] std::optional<ClientOpening> Peek(int socket) const;
  Descriptor Remove(std::vector<Guest>::iterator guest);

  Workers& workers_;
  Alarm& alarm_;
  CpuBudget& budget_;
  std::atomic<bool> expects_tls_ = false;
  Descriptor epoll_;
  std::mutex mutex_;
  /// Oldest first.
  std::vector<Guest> guests_;
  Latch closed_;
  std::optional<NativeThread> thread_;
};

}  // namespace jvm_exporter
