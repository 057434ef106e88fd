#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "hooks/mbeans/hand.h"
#include "metrics/incidents/stall_clock.h"

namespace jvm_exporter {

/// Gives jobs to a hand, and takes another if a getter holds that one up. Meanwhile it keeps touching the JVM, which
/// tells a getter that hangs from a JVM that has stopped. For one thread, but for `stall` and `Disband`.
class Crew {
 public:
  static constexpr std::chrono::milliseconds kGlance{20};
  /// It is asked at each glance with the slot of the bean in hand, and for how long the JVM has run since that was
  /// first seen there.
  using GivesUp = std::function<bool(std::int32_t slot, std::chrono::milliseconds waited)>;

  Crew() { stall_.Leave(); }

  /// Returns null once the job is done, or else the hand that was left behind with it. Throws if the job does.
  std::shared_ptr<const Hand> Run(Jni& jni, Hand::Job job, const GivesUp& gives_up = nullptr);

  /// Ends the hand's thread, and with it whatever getters have left in its ThreadLocals.
  void Relieve();
  /// For good, at the JVM's end.
  void Disband();

  /// Runs something that calls into the JVM, and so would wait in a stall.
  void InTheJvm(const std::function<void()>& call);
  [[nodiscard]] const StallClock& stall() const { return stall_; }

 private:
  std::shared_ptr<Hand> HandForAJob(Jni& jni);

  StallClock stall_;
  std::vector<std::shared_ptr<const Hand>> left_behind_;
  std::mutex mutex_;
  std::shared_ptr<Hand> hand_;
  std::atomic<bool> is_disbanded_ = false;
};

}  // namespace jvm_exporter
