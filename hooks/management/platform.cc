#include "hooks/jvm/jni.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

class Platform final : public Source {
 public:
  explicit Platform(Jni& jni) : jni_(jni) {
    names_->Add(family::kVmInfo,
                {jni.Property("java.vm.name"), jni.Property("java.vm.vendor"), jni.Property("java.vm.version")}, 1);
    names_->Add(family::kOsInfo, {jni.Property("os.name"), jni.Property("os.version"), jni.Property("os.arch")}, 1);
  }

  void Read(Snapshot& out) override {
    out.Share(names_);
    auto* runtime = jni_.CallStatic<jobject>("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;");
    out.Add(family::kAvailableProcessors, {}, jni_.Call<jint>(runtime, "availableProcessors", "()I"));
  }

  /// A container can be resized, and the JVM reads its cgroup's files to find out.
  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(30); }

 private:
  Jni& jni_;
  std::shared_ptr<Snapshot> names_ = std::make_shared<Snapshot>();
};

}  // namespace

std::unique_ptr<Source> MakePlatform(const JvmContext& context) { return std::make_unique<Platform>(context.jni); }

}  // namespace jvm_exporter
