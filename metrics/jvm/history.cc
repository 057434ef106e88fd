#include "metrics/jvm/history.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "metrics/catalog/gc.h"
#include "metrics/catalog/memory.h"
#include "metrics/catalog/process.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

double Largest(const Snapshot& values, const Family& family) {
  double largest = NAN;
  for (const prometheus::ClientMetric& one : values.Find(family)) largest = std::fmax(largest, one.gauge.value);
  return largest;
}

}  // namespace

Moment Moment::Of(const Snapshot& values, WallTime time) {
  const auto total = [&](const Family& family, bool (*counts)(std::string_view) = nullptr) {
    return values.Total(family, counts).value_or(NAN);
  };
  // As in the alerts: where pauses are not timed, the JVM's own count, without concurrent work.
  const double counted = total(family::kGcCollection, [](std::string_view gc) { return !gc.ends_with("Cycles"); });
  return {.time = time,
          .heap_used = total(family::kAreaUsed, [](std::string_view area) { return area == "heap"; }),
          .live_data = total(family::kGcLiveData),
          .stalled = total(family::kStalled),
          .threads = total(family::kThreadsCurrent),
          .longest_stall = Largest(values, family::kRecentLongestStall),
          .longest_pause = Largest(values, family::kGcRecentLongestPause),
          .paused = values.Total(family::kGcPause).value_or(counted),
          .cpu = total(family::kProcessCpu)};
}

void History::RecordIfDue(Clock::time_point now) {
  if (now < due_) return;
  due_ = now + period_;
  const Moment moment = Present();
  const std::scoped_lock lock(mutex_);
  moments_.push_back(moment);
  if (std::ssize(moments_) > kSpan / period_) moments_.pop_front();
}

std::vector<Moment> History::Latest(std::chrono::seconds span) const {
  const Moment present = Present();
  const auto is_wanted = [&](const Moment& one) { return one.time >= present.time - span && one.time < present.time; };
  std::vector<Moment> latest;
  const std::scoped_lock lock(mutex_);
  std::ranges::copy_if(moments_, std::back_inserter(latest), is_wanted);
  latest.push_back(present);
  return latest;
}

}  // namespace jvm_exporter
