#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"
#include "exporter/config/variables.h"

namespace jvm_exporter {
namespace {

constexpr std::int64_t kMostNames = 10'000;

/// It is written back only if MBeans are read, so that a file without them prints as it always has.
template <typename T>
Declared<Config> MBeanKey(std::string_view name, T MBeanOptions::* member, Declared<T> value, std::string_view help) {
  const auto place = [member](auto& config) -> auto& { return config.mbeans.*member; };
  return ShownUnless(Key<Config>(name, place, std::move(value), help), [member](const Config& config) {
    return !config.mbeans.enabled ||
           (config.mbeans.*member == MBeanOptions().*member && !std::is_same_v<T, std::vector<Rule>>);
  });
}

/// A key that sets nothing, and may have any value. `check` may refuse it, or warn.
Declared<Config> IdleKey(std::string_view name, std::function<void(const Setting&)> check, std::string_view help) {
  return {{.kind = Shape::Kind::kAnything, .words = "anything", .name = std::string(name), .help = std::string(help)},
          [check = std::move(check)](const Setting& at, Config& /*config*/) { check(at); },
          [](const Config& /*config*/) { return YAML::Node(); }};
}

bool IsBlank(const Setting& at) {
  return at.kind() == YamlNode::Kind::kNull || (at.kind() == YamlNode::Kind::kScalar && at.Verbatim().empty());
}

void RefuseRemoteJvm(const Setting& at) {
  if (!IsBlank(at)) at.Fail("an agent reads its own JVM: remove the key, and load the agent into that one");
}

void WarnThatItProtectsNothing(const Setting& at) {
  if (IsBlank(at) || (at.kind() == YamlNode::Kind::kScalar && LowerCase(at.Verbatim()) == "false")) return;
  at.Warn("this is for a remote JVM, and does not protect the port: see httpServer");
}

}  // namespace

std::vector<Declared<Config>> MBeanKeys() {
  using T = MBeanOptions;
  const auto check_name = [](const Setting& at, const std::string& name) { at.Try([&] { return ObjectName(name); }); };
  const auto names = Optional(ListOf(Checked(VerbatimText(), check_name), kMostNames));
  const auto attributes = MapOf(ListOf(AnyText(), kMostNames), "a list for each ObjectName",
                                [check_name](const Setting& at) { check_name(at, at.name()); });
  constexpr std::string_view kRemote = "For a remote JVM, and refused.";
  constexpr std::string_view kIgnored = "For a remote JVM, and ignored.";
  return {
      MBeanKey("rules", &T::rules, RuleList(),
               "What [MBeans](rules.md) become. The first that matches decides. Without the key, every attribute gets "
               "a default name."),
      MBeanKey("lowercaseOutputName", &T::lowercase_names, OnOrOff(), "Of the families that rules make."),
      MBeanKey("lowercaseOutputLabelNames", &T::lowercase_label_names, OnOrOff(), "Of their labels."),
      MBeanKey("inferCounterTypeFromName", &T::infer_counters, OnOrOff(),
               "A name that ends in `_total` is a counter's."),
      MBeanKey("includeObjectNames", &T::include, names, "Patterns of the beans to read. Without the key, all."),
      MBeanKey("excludeObjectNames", &T::exclude, names, "These win."),
      MBeanKey("whitelistObjectNames", &T::whitelist, names, "The older name of `includeObjectNames`."),
      MBeanKey("blacklistObjectNames", &T::blacklist, names, "The older name of `excludeObjectNames`."),
      MBeanKey("includeObjectNameAttributes", &T::include_attributes, attributes,
               "Attributes by exact name of bean. With any, no other attribute of any bean is read."),
      MBeanKey("excludeObjectNameAttributes", &T::exclude_attributes, attributes, "These win."),
      MBeanKey("autoExcludeObjectNameAttributes", &T::exclude_unsupported, OnOrOff(),
               "On unless set: an attribute is not read again once its value had no supported type."),
      MBeanKey("excludeJvmMetrics", &T::exclude_jvm_metrics, OnOrOff(),
               "Leaves out the JDK's beans, and `jvm_*` and `process_*` unless `name[]` asks for them."),
      MBeanKey("metricCustomizers", &T::customizers, CustomizerList(), "A bean gets the first that fits it."),
      MBeanKey("startDelaySeconds", &T::start_delay_seconds, Count(0, 86'400), "No MBean is read for this long."),
      MBeanKey("explain_rules", &T::explain, OnOrOff(), "Serves `/debug/rules`, which shows every attribute's value."),
      Key<Config>("openTelemetry", &Config::push, Optional(WithVariables(OpenTelemetryKeys())),
                  "In place of `push`, for OTLP over HTTP."),
      IdleKey("hostPort", RefuseRemoteJvm, kRemote),
      IdleKey("jmxUrl", RefuseRemoteJvm, kRemote),
      IdleKey("ssl", WarnThatItProtectsNothing, kIgnored),
      IdleKey(
          "username", [](const Setting& /*at*/) {}, kIgnored),
      IdleKey("password", WarnThatItProtectsNothing, kIgnored),
  };
}

}  // namespace jvm_exporter
