#include "hooks/jvm/beans.h"

#include <stdexcept>
#include <string_view>

namespace jvm_exporter {
namespace {

constexpr const char* kPublicFactory = "java/lang/management/ManagementFactory";
/// It has the same methods, and loads about 200 classes fewer.
constexpr const char* kHotSpotFactory = "sun/management/ManagementFactoryHelper";

}  // namespace

bool Beans::Available() {
  if (factory_ != nullptr || missing_) return !missing_;
  try {
    // First, and in the application's order, or two threads that initialise these classes at once could deadlock.
    jni_.Class(kPublicFactory);
  } catch (const JavaError& error) {
    if (std::string_view(error.what()) != "java.lang.NoClassDefFoundError") throw;
    missing_ = true;
    return false;
  }
  const bool openj9 = jni_.Property("java.vm.name").find("J9") != std::string::npos;
  factory_ = openj9 ? kPublicFactory : kHotSpotFactory;
  return true;
}

const char* Beans::Factory() {
  if (!Available()) throw std::runtime_error("this runtime has no java.management module");
  return factory_;
}

jobject Beans::Get(const std::string& kind) {
  auto known = beans_.find(kind);
  if (known == beans_.end()) {
    const LocalFrame frame(jni_);
    const std::string method = "get" + kind + "MXBean";
    const std::string signature = "()Ljava/lang/management/" + kind + "MXBean;";
    auto* bean = jni_.CallStatic<jobject>(Factory(), method.c_str(), signature.c_str());
    known = beans_.emplace(kind, jni_.Keep(bean)).first;
  }
  return known->second.get();
}

std::vector<NamedBean> Beans::List(const char* method) {
  const LocalFrame frame(jni_);
  auto* list = jni_.CallStatic<jobject>(Factory(), method, "()Ljava/util/List;");
  std::vector<NamedBean> beans;
  for (jint i = 0, size = jni_.Call<jint>(list, "size", "()I"); i < size; ++i) {
    const LocalFrame item_frame(jni_);
    auto* bean = jni_.Call<jobject>(list, "get", "(I)Ljava/lang/Object;", i);
    beans.push_back({jni_.Text(jni_.Call<jstring>(bean, "getName", "()Ljava/lang/String;")), jni_.Keep(bean)});
  }
  return beans;
}

}  // namespace jvm_exporter
