#include "hooks/jvm/jni.h"
#include "hooks/management/sources.h"
#include "hooks/process/allow_list.h"
#include "metrics/catalog/management.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

std::optional<std::string> SystemProperty(Jni& jni, const char* name) {
  const LocalFrame frame(jni);
  auto* key = jni.Checked<jstring>([&] { return jni.env()->NewStringUTF(name); });
  auto* value =
      jni.CallStatic<jstring>("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key);
  return value != nullptr ? std::optional(jni.Text(value)) : std::nullopt;
}

}  // namespace

std::unique_ptr<Source> MakeSystemProperties(const JvmContext& context) {
  const bool collects = context.metrics.heap().freeing() != Freeing::kNever;
  return MakeAllowList(family::kSystemPropertyInfo, context.settings,
                       collects ? context.settings.Get<std::chrono::seconds>("period") : Source::kOnce,
                       [&jni = context.jni](const char* name) { return SystemProperty(jni, name); });
}

}  // namespace jvm_exporter
