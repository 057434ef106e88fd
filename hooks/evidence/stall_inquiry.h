#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hooks/evidence/inquiry.h"
#include "hooks/hotspot/vm_threads.h"
#include "hooks/source/latch.h"

namespace jvm_exporter {

/// Looks into a stall while it lasts, from a thread that is not attached, and gives the incident what it saw.
class StallInquiry final : public Inquiry {
 public:
  explicit StallInquiry(const Scene& scene) : scene_(scene) {}

  /// The stall clock shows a stall of a second for at least 650 ms.
  static constexpr std::chrono::milliseconds kBetweenGlances{500};

  /// For the native lane: glances at the JVM, and in a stall may follow it until `due`.
  void Watch(const Latch& end, Clock::time_point due);

  void Pursue(const Turn& turn) override;

 private:
  struct Holder {
    VmThreads::Straggler thread;
    std::optional<Frame> method{};
    bool has_stopped = false;
    /// For how long it was seen to keep the others waiting.
    Clock::duration held{};
  };

  struct Sighting {
    /// When it was last seen to go on.
    WallTime time;
    Clock::duration lasted{};
    std::string operation;
    std::vector<Holder> holders;
  };

  /// Whether the stall of the last glance does.
  [[nodiscard]] bool GoesOn() const;
  void Glance();
  /// Returns whether any is still to be followed.
  bool FollowHolders();
  void Publish();
  static Suspects Describe(const Sighting& sighting);

  Scene scene_;
  // The native lane's own.
  PendingOperation operation_;
  int searches_left_ = 10;
  std::optional<VmThreads> threads_;
  std::optional<Sighting> current_;
  Clock::time_point began_;

  std::mutex mutex_;
  std::deque<Sighting> seen_;
  /// The sampler's own: the stalls of the last turn, of which the native lane may have had more to say since.
  std::vector<Event> last_news_;
};

}  // namespace jvm_exporter
