#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "exporter/http/alarm.h"
#include "exporter/http/cpu_budget.h"
#include "exporter/http/opening.h"
#include "hooks/source/descriptor.h"
#include "hooks/source/native_thread.h"

namespace jvm_exporter {

/// Decides when each connection is served, and on which thread. One thread is always there, since the application may
/// use up all that the system allows; the others come as they are needed and go when they are not. Thread-safe.
class Workers {
 public:
  using Clock = std::chrono::steady_clock;

  /// A plain request never makes a worker wait, and each worker that has run keeps a malloc arena resident. A handshake
  /// does make it wait, for the client, and a first login for bcrypt. Health checks have one more.
  static constexpr std::size_t kFew = 3;
  static constexpr std::size_t kMany = 16;
  /// How long a TLS client may keep a worker waiting while others have none.
  static constexpr std::chrono::milliseconds kPatience{400};
  static constexpr std::size_t kMostWaiting = 256;

  /// Serves a socket and closes it. It must call Engage before it answers, and in any case before it closes.
  using Serve = std::function<void(Descriptor socket, bool is_tls)>;

  /// Health checks are charged to `probe_budget`, and never wait for it here. When `alarm` rings, call Dispatch.
  Workers(Serve serve, Alarm& alarm, CpuBudget& probe_budget);
  /// Finishes the responses in hand, and waits for no client.
  ~Workers();

  void AllowMany();

  /// Closes the socket if there is no memory for it.
  void Submit(Descriptor socket, ClientOpening opening) noexcept;
  void Dispatch() noexcept;

  /// Returns when there is room for one more to wait, or once it is closed.
  void AwaitRoom();
  /// Serves nothing new, and returns once no thread is serving.
  void Close();

  /// Says that the calling worker no longer waits for its client, which may then not be cut off.
  void Engage() noexcept;

 private:
  struct Ticket {
    Descriptor socket;
    ClientOpening opening;
  };

  struct Seat {
    std::optional<NativeThread> thread;
    std::condition_variable called;
    /// From its hand-over until the thread picks it up.
    std::optional<Ticket> ticket;
    bool busy = false;
    bool retired = false;
    /// The socket of a TLS client that has yet to send its request; otherwise -1.
    int awaited = -1;
    Clock::time_point since;
    pthread_t id{};
  };

  void Work(Seat& seat);
  /// These need the lock.
  void Assign() noexcept;
  bool HandOver(std::deque<Ticket>& queue, std::size_t most_busy) noexcept;
  void CutOffSlowClients() noexcept;
  [[nodiscard]] bool HasRoom() const;

  Serve serve_;
  Alarm& alarm_;
  CpuBudget& probe_budget_;
  /// A fifth of a core; with the budget of the health checks and of accepting, a quarter.
  CpuBudget budget_{5, std::chrono::milliseconds(200)};
  std::mutex mutex_;
  std::condition_variable room_;
  std::size_t most_busy_ = kFew;
  std::deque<Ticket> probes_, requests_;
  /// How many seats have been taken from slow clients, and not yet given to others.
  std::size_t won_ = 0;
  bool closed_ = false;
  std::array<Seat, kMany + 1> seats_;
};

}  // namespace jvm_exporter
