// System properties and environment variables hold secrets, so only those that the configuration names are ever read.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "hooks/management/jni.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLongestValue = 512;

class AllowList final : public Source {
 public:
  /// Gives nothing for a name that is not set.
  using LookUp = std::function<std::optional<std::string>(const char*)>;

  AllowList(const Family& family, const SourceSettings& settings, std::chrono::seconds period, LookUp look_up)
      : family_(family), period_(period), look_up_(std::move(look_up)) {
    for (const std::string& name : settings.Get<std::vector<std::string>>("names")) names_.insert(name);
  }

  void Read(Snapshot& out) override {
    for (const std::string& name : names_) {
      if (const auto value = look_up_(name.c_str())) out.Add(family_, {name, value->substr(0, kLongestValue)}, 1);
    }
  }

  [[nodiscard]] std::chrono::seconds period() const override { return period_; }

 private:
  const Family& family_;
  std::chrono::seconds period_;
  LookUp look_up_;
  std::set<std::string> names_;
};

std::optional<std::string> SystemProperty(Jni& jni, const char* name) {
  const LocalFrame frame(jni);
  auto* key = jni.Checked<jstring>([&] { return jni.env()->NewStringUTF(name); });
  auto* value =
      jni.CallStatic<jstring>("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key);
  return value != nullptr ? std::optional(jni.Text(value)) : std::nullopt;
}

std::optional<std::string> EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace

std::unique_ptr<Source> MakeSystemProperties(const SourceContext& context) {
  const bool collects = context.metrics.heap().freeing() != Freeing::kNever;
  return std::make_unique<AllowList>(family::kSystemPropertyInfo, context.settings,
                                     collects ? context.settings.Get<std::chrono::seconds>("period") : Source::kOnce,
                                     [&jni = context.jni](const char* name) { return SystemProperty(jni, name); });
}

std::unique_ptr<Source> MakeEnvironment(const SourceContext& context) {
  return std::make_unique<AllowList>(family::kEnvironmentVariableInfo, context.settings, Source::kOnce,
                                     EnvironmentVariable);
}

void CheckAllowedName(const std::string& name) {
  if (name.find_first_of("*?") != std::string::npos) {
    throw std::invalid_argument("a wildcard could export a secret; list each name in full");
  }
  const auto plain = [](unsigned char c) { return c > ' ' && c <= '~' && c != '=' && c != ','; };
  if (name.empty() || name.starts_with('$') || name.starts_with("-D") || !std::ranges::all_of(name, plain)) {
    throw std::invalid_argument(
        "give one bare ASCII name in each item, with no $, -D, = or space, as in user.timezone");
  }
}

}  // namespace jvm_exporter
