#include "hooks/jvmti/canary.h"

#include "metrics/catalog/runtime.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Canary::Canary(StallClock& stall) : stall_(stall), descheduled_(registry_.AddCounter(family::kDescheduled)) {}

void Canary::Run(JNIEnv* env, const Latch& end) {
  using Clock = StallClock::Clock;
  constexpr std::chrono::milliseconds kPeriod(250);

  for (Clock::time_point now = Clock::now();;) {
    if (watching_) {
      stall_.Enter(now);
      env->ExceptionOccurred();
      stall_.Leave();
    } else {
      stall_.Unwatch();
    }
    const Clock::time_point due = Clock::now() + kPeriod;
    if (end.WaitUntil(due)) return;
    now = Clock::now();
    if (now - due >= StallClock::kShortestStall) descheduled_.Increment(Seconds(now - due));
  }
}

}  // namespace jvm_exporter
