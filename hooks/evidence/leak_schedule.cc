#include "hooks/evidence/leak_schedule.h"

#include <algorithm>
#include <cmath>

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr double kStep = 0.005;
/// A first window ends once the heap has not grown for this long: it was a warm-up.
constexpr auto kPatience = 20s;
constexpr auto kMemory = 1h;

}  // namespace

double LeakSchedule::Estimate(const Heap& heap) {
  if (heap.held != held_) {
    const double allocated = std::max({peak_, heap.before, heap.held}) - held_;
    survival_ = allocated > 0 ? std::max((heap.held - held_) / allocated, 0.0) : 0;
    held_ = peak_ = heap.held;
  }
  peak_ = std::max(peak_, heap.used);
  return held_ + survival_ * std::max(heap.used - held_, 0.0);
}

bool LeakSchedule::IsOpen(const Heap& heap, Clock::time_point now) {
  if (!opened_ && windows_ > 0 && now - closed_ > kMemory) {
    windows_ = 0;
    mark_ = std::clamp(heap.held + kStep, kFirstMark, mark_);
  }
  // An estimate can open a window, but only what was seen moves the mark.
  const bool is_high = Estimate(heap) > mark_;
  if (is_high) last_high_ = now;
  if (heap.held > mark_) mark_ = heap.held + kStep;
  is_wanted_ = (is_wanted_ && (heap.has_incident || heap.held > kFirstMark)) || heap.has_news || is_high;

  if (opened_) {
    const bool is_idle = !heap.has_incident && now - std::max(last_high_, *opened_) >= kPatience &&
                         (windows_ == 1 || heap.held < kFirstMark);
    if (is_idle || now - *opened_ >= kLongestWindow) Close(now);
  } else if (is_wanted_ && now >= rested_) {
    opened_ = now;
    ++windows_;
  }
  return opened_.has_value();
}

LeakSchedule::Calm LeakSchedule::calm() const {
  constexpr double kTellingGrowth = 0.02;
  return {.used = survival_ > 0 ? held_ + (mark_ - held_) / survival_ : HUGE_VAL,
          .held = std::min(mark_, held_ + kTellingGrowth)};
}

void LeakSchedule::Close(Clock::time_point now) {
  const double rest = std::min(std::pow(2.0, windows_ - 3), 9.0);
  rested_ = now + std::chrono::duration_cast<Clock::duration>((now - opened_.value_or(now)) * rest);
  closed_ = now;
  opened_.reset();
  is_wanted_ = false;
}

void LeakSchedule::StartOver(Clock::time_point now) {
  if (opened_) Close(now);
  mark_ = kFirstMark;
  is_wanted_ = false;
}

}  // namespace jvm_exporter
