#include "hooks/jvmti/canary.h"

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

void RunCanary(JNIEnv* env, JvmMetrics& metrics, const Latch& end) {
  using Clock = StallClock::Clock;
  constexpr std::chrono::milliseconds kPeriod(250);

  prometheus::Counter& descheduled = metrics.registry().AddCounter(family::kDescheduled);
  for (Clock::time_point now = Clock::now();;) {
    metrics.stall().Enter(now);
    env->ExceptionOccurred();
    metrics.stall().Leave();
    const Clock::time_point due = Clock::now() + kPeriod;
    if (end.WaitUntil(due)) return;
    now = Clock::now();
    if (now - due >= StallClock::kShortestStall) descheduled.Increment(Seconds(now - due));
  }
}

}  // namespace jvm_exporter
