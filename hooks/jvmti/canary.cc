#include "hooks/jvmti/canary.h"

#include "metrics/catalog/runtime.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Canary::Canary(StallClock& stall, EventStore& events)
    : stall_(stall), log_(events), descheduled_(registry_.AddCounter(family::kDescheduled)) {}

void Canary::Run(JNIEnv* env, const Latch& end) {
  using Clock = StallClock::Clock;
  constexpr std::chrono::milliseconds kPeriod(250);

  for (Clock::time_point due = Clock::now(); !end.WaitUntil(due);) {
    const Clock::time_point woken = Clock::now();
    if (woken - due >= StallClock::kShortestStall) descheduled_.Increment(Seconds(woken - due));
    if (!watching_) {
      stall_.Unwatch();
      due = woken + kPeriod;
      continue;
    }
    stall_.Enter(woken);
    env->ExceptionOccurred();
    errand_.Run(env);
    stall_.Leave();
    const Clock::time_point left = Clock::now();
    // A thread that wakes a little late may be alone in that. One that is a second late was stopped with the others, as
    // by SIGSTOP or a frozen cgroup. The stop began during the sleep, so in the middle of it on average.
    const bool was_stopped = woken - due >= StallLog::kShortestIncident;
    if (was_stopped || left - woken >= StallClock::kShortestStall) {
      log_.Add({left - (was_stopped ? due : woken) + kPeriod / 2, was_stopped}, std::chrono::system_clock::now());
    }
    due = left + kPeriod;
  }
}

void Canary::AddTo(Snapshot& out) const {
  log_.AddTo(out);
  registry_.AddTo(out);
}

}  // namespace jvm_exporter
