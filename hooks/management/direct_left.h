#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "hooks/jvm/beans.h"
#include "hooks/jvm/errand.h"
#include "hooks/source/source_spec.h"
#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// Tests `collection_usage` on direct buffers: what a collection of the whole heap leaves of them.
///
/// A JVM that recycles buffers fills the limit, has the heap collected, and finds them freed some milliseconds later.
/// One that has run out does the same, but then waits half a second in vain before it throws, and sends no event. So
/// what is left is the lower of two readings that follow a collection, and they are taken four times a second.
class DirectLeft {
 public:
  /// `capacity` is the AtomicLong that the limit applies to, and must outlive this object.
  DirectLeft(const JvmContext& context, PoolId pool, jobject capacity, Bytes max);
  ~DirectLeft() { errand_.Set(nullptr); }
  DirectLeft(const DirectLeft&) = delete;
  DirectLeft& operator=(const DirectLeft&) = delete;

  /// For the sampler, in case there is no canary.
  void Read(JNIEnv* env) { errand_.Run(env, true); }

 private:
  struct Reading {
    Bytes capacity;
    std::chrono::steady_clock::time_point time;
  };

  std::uint64_t Follow(JNIEnv* env, bool may_have_paused) noexcept;
  [[nodiscard]] jlong Collections(JNIEnv* env) const noexcept;

  HeapModel& heap_;
  Errand& errand_;
  PoolId pool_;
  jobject capacity_;
  Bytes max_;
  jfieldID value_;
  std::vector<NamedBean> collectors_;
  jmethodID get_count_ = nullptr;
  jlong collections_ = 0;
  Bytes last_capacity_ = kUndefined;
  /// The first after a collection, until there is a second.
  std::optional<Reading> first_;
};

}  // namespace jvm_exporter
