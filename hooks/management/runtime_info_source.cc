#include "hooks/jvm/jni.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

class RuntimeInfoSource final : public Source {
 public:
  explicit RuntimeInfoSource(Jni& jni) : jni_(jni) {}

  void Read(Snapshot& out) override {
    out.Add(
        family::kRuntimeInfo,
        {jni_.Property("java.runtime.name"), jni_.Property("java.vm.vendor"), jni_.Property("java.runtime.version")},
        1);
  }

  [[nodiscard]] std::chrono::seconds period() const override { return kOnce; }

 private:
  Jni& jni_;
};

}  // namespace

std::unique_ptr<Source> MakeRuntimeInfoSource(const JvmContext& context) {
  return std::make_unique<RuntimeInfoSource>(context.jni);
}

}  // namespace jvm_exporter
