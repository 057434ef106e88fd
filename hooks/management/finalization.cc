#include "hooks/jvm/beans.h"
#include "hooks/jvm/jdk_internals.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

class Finalization final : public Source {
 public:
  // HotSpot's bean only asks the class VM, which needs no java.management. OpenJ9's has a count of its own.
  explicit Finalization(const JvmContext& context)
      : jni_(context.jni),
        memory_(context.hotspot == nullptr ? context.beans.Get("Memory") : nullptr),
        vm_(VmClassName(jni_)) {}

  void Read(Snapshot& out) override {
    out.Add(family::kPendingFinalization, {},
            memory_ != nullptr ? jni_.Call<jint>(memory_, "getObjectPendingFinalizationCount", "()I")
                               : jni_.CallStatic<jint>(vm_, "getFinalRefCount", "()I"));
  }

 private:
  Jni& jni_;
  jobject memory_;
  const char* vm_;
};

}  // namespace

std::unique_ptr<Source> MakeFinalization(const JvmContext& context) { return std::make_unique<Finalization>(context); }

}  // namespace jvm_exporter
