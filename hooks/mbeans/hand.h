#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "hooks/mbeans/java_side.h"

namespace jvm_exporter {

/// A thread that runs the application's getters, one job at a time. It may never come back from one, so a job owns all
/// that it uses. Thread-safe.
class Hand {
 public:
  using Job = std::function<void(JavaReader&)>;

  /// Throws if the thread cannot be started.
  static std::shared_ptr<Hand> Hire(Jni& jni);

  void Begin(Job job);
  /// Returns whether the job is done. Throws std::runtime_error if it failed.
  bool Await(std::chrono::milliseconds longest);

  /// The slot of the bean that it is reading; -1 for none.
  [[nodiscard]] std::int32_t position() const { return signals_[0]; }

  /// It ends after the bean in hand.
  void Dismiss();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  void Work(Jni& jni);

  /// Java has these as a buffer.
  std::array<std::atomic<std::int32_t>, 2> signals_{-1, 0};
  std::mutex mutex_;
  std::condition_variable changed_;
  /// Until it is done.
  Job job_;
  std::optional<std::string> error_;
  std::atomic<bool> has_ended_ = false;
};

}  // namespace jvm_exporter
