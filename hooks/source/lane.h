#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hooks/source/latch.h"
#include "hooks/source/source_spec.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// Makes some sources and reads each when it is due, all on one thread. It holds no lock while it reads, so a lane that
/// blocks holds up no other, and no scrape. This class is the native lane; one that calls the JVM derives from it.
class Lane {
 public:
  using Clock = std::chrono::steady_clock;

  struct Parts {
    JvmMetrics& metrics;
    const HotSpot* hotspot;
    /// Opens when the JVM begins to exit.
    const Latch& death;
  };

  /// `name` is the `collector` label of its heartbeat, whose age is the time since it got through all that was due.
  Lane(std::string name, const std::vector<SourceSpec>& sources, Parts parts);
  virtual ~Lane() = default;

  /// Makes anew the sources whose settings have changed, and then takes a Rhythm::Turn. Once each source has had its
  /// turn under these settings, it calls `settled`. It throws only std::bad_alloc, and may be called again after that.
  Clock::time_point Tick(const std::shared_ptr<const AllSourceSettings>& settings, Clock::time_point now, bool in_full,
                         const std::function<void()>& settled);

  /// Has the next turn in full read each source whose period is at most that, however lately it was read.
  void Hasten(std::chrono::seconds period);

 protected:
  [[nodiscard]] const Parts& parts() const { return parts_; }

  /// Runs one source's turn. Both return false if the heap is too full for it.
  virtual bool Turn(const std::function<bool()>& turn) { return turn(); }
  virtual std::unique_ptr<Source> Make(const Way& way, const SourceContext& context);
  virtual bool HasRoomToMake() { return true; }
  virtual bool HasRoomToRead(Needs /*needs*/) { return true; }
  /// Whether what its sources allocate is never freed.
  [[nodiscard]] virtual bool Leaks() const { return false; }

 private:
  struct Progress {
    std::unique_ptr<Source> source{};
    Needs needs = Needs::kHook;
    bool done = false;
    /// Without one, it is due at `retry`.
    std::optional<Clock::time_point> last_reading{};
    Clock::time_point retry{};
    std::chrono::seconds backoff{1};

    /// In a full turn, or in any turn. The source is asked each time, since a reload may have changed its mind.
    [[nodiscard]] Clock::time_point Due(bool in_full) const;
  };

  struct Job {
    SourceSpec spec;
    Feed& feed;
    SourceSettings settings{.enabled = false};
    bool reloaded = false;
    Progress progress{};
  };

  void Configure(const AllSourceSettings& all);
  /// Each returns false if the heap is too full for it.
  bool Run(Job& job, Clock::time_point now);
  bool Start(Job& job);
  void Read(Job& job, Clock::time_point now);
  void BackOff(Job& job, Clock::time_point now);

  Parts parts_;
  Feed& heartbeat_;
  std::vector<Job> jobs_;
  std::shared_ptr<const AllSourceSettings> settings_;
  bool settled_ = false;
};

}  // namespace jvm_exporter
