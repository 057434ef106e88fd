#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exporter/config/schema.h"
#include "hooks/source/latch.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Keeps the configuration as its file says. Its series are thread-safe; the rest is for one thread at a time.
class Reloader final : public Scrapeable {
 public:
  /// An edit applies at the second look.
  static constexpr std::chrono::seconds kPeriod{2};

  struct Options {
    /// Empty for the defaults.
    std::filesystem::path file;
    /// Wins over the file's.
    std::optional<ListenAddress> listen;
    std::vector<SourceSpec> sources;
    /// Puts a configuration in force. If it cannot, it throws and changes nothing.
    std::function<void(const Config&)> apply;
    /// As for Schema::Parse.
    bool through_jar = false;
  };

  explicit Reloader(Options options);

  [[nodiscard]] bool has_file() const { return !options_.file.empty(); }

  /// Reads the file and applies it at once. Throws with one line for the user; a later Look may succeed.
  void Load();

  /// Applies the file if it has changed, and reads as it did at the last look. What it cannot apply gets one line.
  void Look();

  /// The life of the disk lane, which may hang with the disk.
  void Watch(const Latch& end);

  void AddTo(Snapshot& out) const override;

 private:
  struct Reading {
    std::string text;
    /// Why there is no text; otherwise empty.
    std::string error;

    bool operator==(const Reading&) const = default;
  };

  /// Nothing if the file may be fine, but cannot be read just now.
  [[nodiscard]] std::optional<Reading> Read() const;
  void Apply(const Reading& reading);
  void Report(bool all_in_force);

  const Options options_;
  std::optional<Config> running_;
  std::optional<Reading> last_seen_;
  /// What needs no further attempt.
  std::optional<Reading> dealt_with_;
  std::string last_complaint_;
  Registry registry_;
  /// For jmx_exporter's own series.
  std::atomic<bool> reads_mbeans_ = false;
  std::atomic<std::uint64_t> reloads_ = 0, failed_reloads_ = 0;
};

}  // namespace jvm_exporter
