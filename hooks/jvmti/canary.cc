#include "hooks/jvmti/canary.h"

#include <sys/prctl.h>

#include "metrics/catalog/runtime.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Canary::Canary(StallClock& stall, EventStore& events, Stillness& stillness)
    : stall_(stall), stillness_(stillness), log_(events), descheduled_(registry_.AddCounter(family::kDescheduled)) {}

void Canary::Run(JNIEnv* env, const Latch& end) {
  using Clock = StallClock::Clock;
  constexpr std::chrono::milliseconds kPeriod(250), kSlack(25);

  // Waking is nearly all that this thread costs. The kernel may end the sleep early, with a timer of the JVM's own.
  prctl(PR_SET_TIMERSLACK, std::chrono::nanoseconds(kSlack).count());
  for (Clock::time_point due = Clock::now(); !end.WaitUntil(due - kSlack);) {
    const Clock::time_point woken = Clock::now();
    if (woken - due >= StallClock::kShortestStall) descheduled_.Increment(Seconds(woken - due));
    if (!watching_) {
      stall_.Unwatch();
      stillness_.Disturb();
      due = woken + kPeriod;
      continue;
    }
    stall_.Enter(woken);
    const bool may_have_paused = stillness_.LookForSafepoints();
    env->ExceptionOccurred();
    const std::uint64_t reading = errand_.Run(env, may_have_paused);
    stall_.Leave();
    const Clock::time_point left = Clock::now();
    // A thread that wakes a little late may be alone in that. One that is a second late was stopped with the others, as
    // by SIGSTOP or a frozen cgroup. The stop began during the sleep, so in the middle of it on average.
    const bool was_stopped = woken - due >= StallLog::kShortestIncident;
    if (was_stopped || left - woken >= StallClock::kShortestStall) {
      log_.Add({left - (was_stopped ? due : woken) + kPeriod / 2, was_stopped}, std::chrono::system_clock::now());
      stillness_.Disturb();
    }
    stillness_.LookAround(reading);
    due = left + kPeriod;
  }
}

void Canary::AddTo(Snapshot& out) const {
  log_.AddTo(out);
  registry_.AddTo(out);
}

}  // namespace jvm_exporter
