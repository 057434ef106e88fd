// VirtualThreadSchedulerMXBean exists only from JDK 24, and starts the scheduler. This asks the scheduler what that
// bean asks it, once the application has started it.

#include <stdexcept>
#include <utility>

#include "hooks/jvm/jdk_internals.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

class VirtualThreads final : public Source {
 public:
  VirtualThreads(Jni& jni, GlobalRef type) : jni_(jni), type_(std::move(type)) {}

  void Read(Snapshot& out) override {
    if (!looked_up_ && !IsInitialised(jni_, type_.get())) return;
    jobject pool = Scheduler();
    out.Add(family::kSchedulerParallelism, {}, jni_.Call<jint>(pool, "getParallelism", "()I"));
    out.Add(family::kSchedulerCarriers, {}, jni_.Call<jint>(pool, "getPoolSize", "()I"));
    out.Add(family::kVirtualThreadsMounted, {}, jni_.Call<jint>(pool, "getActiveThreadCount", "()I"));
    out.Add(
        family::kVirtualThreadsQueued, {},
        jni_.Call<jlong>(pool, "getQueuedTaskCount", "()J") + jni_.Call<jint>(pool, "getQueuedSubmissionCount", "()I"));
  }

 private:
  jobject Scheduler() {
    auto* type = static_cast<jclass>(type_.get());
    if (!looked_up_) field_ = FindStaticField(jni_, type, "DEFAULT_SCHEDULER", "Ljava/util/concurrent/ForkJoinPool;");
    looked_up_ = true;
    if (field_ == nullptr) throw std::runtime_error("this JDK's virtual-thread scheduler is not a ForkJoinPool");
    return jni_.env()->GetStaticObjectField(type, field_);
  }

  Jni& jni_;
  GlobalRef type_;
  bool looked_up_ = false;
  jfieldID field_ = nullptr;
};

}  // namespace

std::unique_ptr<Source> MakeVirtualThreads(const JvmContext& context) {
  GlobalRef type = LoadUninitialised(context.jni, "java.lang.VirtualThread");
  return type ? std::make_unique<VirtualThreads>(context.jni, std::move(type)) : nullptr;
}

}  // namespace jvm_exporter
