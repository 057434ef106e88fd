#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "metrics/model/snapshot.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// What scrapes see of one source: its latest values, which they share, and its health. Shows nothing until it has
/// either. Thread-safe.
class Feed final : public Scrapeable {
 public:
  explicit Feed(std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Reads `source` on this thread, with no lock held, and shows the result. Returns whether it succeeded.
  bool Refresh(Source& source);

  /// From now on every scrape reads `source` for itself. It must not call into the JVM.
  void ReadAtScrape(std::unique_ptr<Source> source);

  /// Reports as healthy something that has no readings, such as a hook.
  void Succeed();

  /// Withdraws the values and reports why. The reason becomes a label: keep changing numbers out of it.
  void Fail(std::string reason);

  /// Shows nothing again, for a source that is switched off or turns out not to apply.
  void Clear();

  void AddTo(Snapshot& out) const override;

 private:
  using Clock = std::chrono::steady_clock;

  struct Reading {
    /// Null if there are none.
    std::shared_ptr<const Snapshot> values;
    std::optional<std::string> failure;
  };

  /// Returns why it failed, if it did.
  static std::optional<std::string> Read(Source& source, Snapshot& out);
  void Show(Reading reading, bool ages);

  std::string name_;
  mutable std::mutex mutex_;
  std::unique_ptr<Source> read_at_scrape_;
  std::optional<Reading> latest_;
  mutable std::optional<Clock::time_point> last_success_;
  bool ages_ = false;
};

}  // namespace jvm_exporter
