#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "exporter/push/protocol.h"
#include "hooks/source/current.h"
#include "hooks/source/latch.h"
#include "hooks/source/native_thread.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// The network lane. Every count is cumulative, so nothing is queued: a retry sends the values of its own time. Once it
/// has a thread it is never destroyed. Thread-safe, but for Configure.
class Pusher final : public Scrapeable {
 public:
  using Clock = std::chrono::steady_clock;

  /// `encode` must not wait for a JVM that has stopped.
  explicit Pusher(Encode encode) : encode_(std::move(encode)) {}

  /// With nothing, it rests. The first plan starts its thread.
  void Configure(std::optional<PushPlan> plan);

  [[nodiscard]] bool is_on() const;

  /// Drops any push in hand, makes the last one, and waits for that until the deadline. Only the first call counts.
  void Finish(Clock::time_point deadline);

  void AddTo(Snapshot& out) const override;

 private:
  struct Outcome {
    bool retries = false;
    std::chrono::seconds retry_after{};
  };

  void Run();
  Outcome Push(const PushPlan& plan, const std::function<bool()>& gives_up) noexcept;
  void Fail(const PushPlan& plan, const char* reason, const std::string& problem);

  const Encode encode_;
  Current<std::optional<PushPlan>> plan_;
  Registry registry_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  Latch exiting_, finished_;
  // The thread's own.
  HttpClient client_;
  std::string last_complaint_;
  Clock::time_point quiet_until_;
  std::optional<NativeThread> thread_;
};

}  // namespace jvm_exporter
