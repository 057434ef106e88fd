// Reads the JVM's own count of the bytes that all threads, living and dead, have allocated.

#include <stdexcept>

#include "hooks/jvm/beans.h"
#include "hooks/jvm/jdk_internals.h"
#include "hooks/jvm/jvmti_calls.h"
#include "hooks/management/sources.h"
#include "hooks/openj9/extensions.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

class AllocationSource final : public Source {
 public:
  AllocationSource(const JvmContext& context, jobject threads, jmethodID total)
      : jni_(context.jni), heap_(context.metrics.heap()), threads_(threads), total_(total) {}

  void Read(Snapshot& /*out*/) override {
    const auto total = jni_.Call<jlong>(threads_, total_);
    if (total < 0) throw std::runtime_error("the application has switched off the counting of allocated bytes");
    heap_.SetAllocated(total);
  }

  void Withdraw() noexcept override { heap_.WithdrawAllocated(); }

 private:
  Jni& jni_;
  HeapModel& heap_;
  jobject threads_;
  jmethodID total_;
};

}  // namespace

std::unique_ptr<Source> MakeAllocationSource(const JvmContext& context) {
  // OpenJ9's total leaves out the threads that have ended, and allocates. Its verbose GC output has a true one.
  if (IsOpenJ9(context.jni.jvmti())) return nullptr;
  jobject threads = context.beans.Get("Thread");
  // JDK 8's backport gives wrong totals: seven times too much, or none of what other threads allocate.
  if (JdkOf(context.jni.jvmti()) == 8) return nullptr;
  jclass type = context.jni.env()->GetObjectClass(threads);
  // It came with JDK 21 and the updates of 2023 and 2024. Before those, the model counts what pauses show.
  jmethodID total = FindMethod(context.jni, type, "getTotalThreadAllocatedBytes", "()J");
  return total != nullptr ? std::make_unique<AllocationSource>(context, threads, total) : nullptr;
}

}  // namespace jvm_exporter
