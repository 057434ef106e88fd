#include <map>
#include <string>

#include "hooks/jvm/jdk_internals.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

class Modules final : public Source {
 public:
  explicit Modules(const JvmContext& context)
      : jni_(context.jni), max_series_(context.settings.Get<std::int64_t>("max_series")) {}

  void Read(Snapshot& out) override {
    std::int64_t room = max_series_;
    for (const auto& [name, version] : BootLayer()) {
      if (room-- == 0) {
        out.Add(family::kModuleInfo, {"other", ""}, 1);
        break;
      }
      out.Add(family::kModuleInfo, {name, version}, 1);
    }
  }

  [[nodiscard]] std::chrono::seconds period() const override { return kOnce; }

 private:
  /// Versions by name; empty for a module that has none.
  std::map<std::string, std::string> BootLayer() {
    auto* layer = jni_.CallStatic<jobject>("java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;");
    auto* modules = jni_.Call<jobject>(layer, "modules", "()Ljava/util/Set;");
    auto* iterator = jni_.Call<jobject>(modules, "iterator", "()Ljava/util/Iterator;");
    std::map<std::string, std::string> versions;
    while (jni_.Call<jboolean>(iterator, "hasNext", "()Z") == JNI_TRUE) {
      const LocalFrame frame(jni_);
      auto* next = jni_.Call<jobject>(iterator, "next", "()Ljava/lang/Object;");
      auto* descriptor = jni_.Call<jobject>(next, "getDescriptor", "()Ljava/lang/module/ModuleDescriptor;");
      auto* version = jni_.Call<jobject>(descriptor, "rawVersion", "()Ljava/util/Optional;");
      versions[jni_.Text(jni_.Call<jstring>(descriptor, "name", "()Ljava/lang/String;"))] =
          jni_.Text(jni_.Call<jstring>(version, "orElse", "(Ljava/lang/Object;)Ljava/lang/Object;", jobject{}));
    }
    return versions;
  }

  Jni& jni_;
  std::int64_t max_series_;
};

}  // namespace

std::unique_ptr<Source> MakeModules(const JvmContext& context) {
  return LoadUninitialised(context.jni, "java.lang.ModuleLayer") ? std::make_unique<Modules>(context) : nullptr;
}

}  // namespace jvm_exporter
