#include "hooks/management/direct_left.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "hooks/jvm/collector_rules.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

/// Time enough for the JVM's cleaners.
constexpr std::chrono::milliseconds kLeastWait(200);

}  // namespace

DirectLeft::DirectLeft(const JvmContext& context, PoolId pool, jobject capacity, Bytes max)
    : heap_(context.metrics.heap()), errand_(context.errand), pool_(pool), capacity_(capacity), max_(max) {
  Jni& jni = context.jni;
  jclass counter = jni.Class("java/util/concurrent/atomic/AtomicLong");
  value_ = jni.Checked<jfieldID>([&] { return jni.env()->GetFieldID(counter, "value", "J"); });
  if (heap_.freeing() != Freeing::kNever && context.beans.Available()) {
    collectors_ = context.beans.Collectors();
    std::erase_if(collectors_, [](const NamedBean& gc) { return !CollectsOldObjects(gc.name); });
    get_count_ = jni.Method(jni.Class("java/lang/management/GarbageCollectorMXBean"), "getCollectionCount", "()J");
  }
  errand_.Set([this](JNIEnv* env, bool may_have_paused) { return Follow(env, may_have_paused); });
}

std::uint64_t DirectLeft::Follow(JNIEnv* env, bool may_have_paused) noexcept {
  const bool may_have_collected = may_have_paused || heap_.freeing() != Freeing::kInPauses;
  const jlong collections = may_have_collected ? Collections(env) : collections_;
  const Bytes capacity = env->GetLongField(capacity_, value_);
  const std::uint64_t sign = static_cast<std::uint64_t>(capacity) + (static_cast<std::uint64_t>(collections) << 48);
  if (std::exchange(last_capacity_, capacity) == capacity && collections == collections_ && !first_) return sign;
  const Reading now{capacity, std::chrono::steady_clock::now()};
  const WallTime time = std::chrono::system_clock::now();
  heap_.ObserveAtMost(pool_, now.capacity, time);
  if (std::exchange(collections_, collections) != collections) {
    first_ = now;
  } else if (first_ && now.time - first_->time >= kLeastWait) {
    // If it has moved far, it may have been freed and taken again in between.
    const bool is_steady = std::abs(now.capacity - first_->capacity) <= max_ / 100;
    if (is_steady) heap_.ObserveLeft(pool_, std::min(now.capacity, first_->capacity), time);
    first_.reset();
  }
  return sign;
}

jlong DirectLeft::Collections(JNIEnv* env) const noexcept {
  jlong sum = 0;
  for (const NamedBean& collector : collectors_) {
    sum += env->CallLongMethod(collector.bean.get(), get_count_);
    if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
  }
  return sum;
}

}  // namespace jvm_exporter
