#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "exporter/state/state_dir.h"
#include "hooks/source/current.h"
#include "hooks/source/latch.h"
#include "hooks/source/native_thread.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// Keeps a run's incidents and vital signs on disk, and knows those of the run before. Only its own thread touches the
/// disk, and the process's exit waits a second for that at most. Once started it is never destroyed. Thread-safe.
class LastWords final : public Scrapeable {
 public:
  /// `metrics` must outlive it. `this_run` must not call the JVM.
  LastWords(const JvmMetrics& metrics, std::function<Run()> this_run)
      : metrics_(metrics), this_run_(std::move(this_run)) {}

  /// At most once.
  void Start(const std::filesystem::path& folder);

  /// The JVM has begun to exit, on the thread of that name.
  void NoteShutdown(std::string_view thread) noexcept;

  /// Something else has held up the exit for this long, which comes off the second.
  void NoteDelay(std::chrono::nanoseconds spent) noexcept { spent_ = spent_.load() + spent; }

  /// Null if there is none, or until it has been read.
  [[nodiscard]] std::shared_ptr<const PastRun> previous() const { return previous_.Get(); }

  void AddTo(Snapshot& out) const override;

 private:
  void Keep(const std::filesystem::path& folder);
  void Save(StateDir& dir);
  void Complain(const std::string& problem);
  void NoteExit(std::optional<int> status) noexcept;

  const JvmMetrics& metrics_;
  std::function<Run()> this_run_;
  Current<PastRun> previous_;
  std::mutex mutex_;
  Farewell farewell_;
  Latch exiting_, finished_;
  std::atomic<std::chrono::nanoseconds> spent_{};
  // The thread's own.
  bool has_shifted_ = false, has_complained_ = false;
  std::optional<std::uint64_t> saved_edition_;
  std::optional<NativeThread> thread_;
};

}  // namespace jvm_exporter
