#include "hooks/rules/selection.h"

#include <algorithm>
#include <array>

namespace jvm_exporter {
namespace {

/// The first has no attributes, and builds its long list of operations anew each time that it is asked.
constexpr auto kNeverRead =
    std::to_array({"com.sun.management:type=DiagnosticCommand", "jdk.management.jfr:type=FlightRecorder"});
constexpr auto kJdkDomains =
    std::to_array({"com.sun.management", "com.sun.management.jmxremote", "java.lang", "java.nio", "java.util.logging",
                   "javax.management", "javax.management.remote", "jdk.internal", "jdk.management",
                   "jdk.management.jfr", "sun.management"});
constexpr auto kHiddenOfRuntime =
    std::to_array<std::string_view>({"SystemProperties", "ClassPath", "BootClassPath", "LibraryPath"});

}  // namespace

Selection::Selection(const MBeanOptions& options) : options_(options) {
  for (const std::string& name : options.included().value_or(std::vector<std::string>{""}))
    included_.emplace_back(name);
  for (const std::string& name : options.excluded().value_or(std::vector<std::string>{})) excluded_.emplace_back(name);
  for (const char* name : kNeverRead) excluded_.emplace_back(name);
  for (const std::string domain : kJdkDomains) {
    if (options.exclude_jvm_metrics) excluded_.emplace_back(domain + ":*");
  }
  for (const auto& [name, list] : options.include_attributes) included_attributes_.emplace_back(name, &list);
  for (const auto& [name, list] : options.exclude_attributes) excluded_attributes_.emplace_back(name, &list);
}

bool Selection::Has(const ObjectName& bean) const {
  const auto selects = [&](const ObjectName& pattern) { return pattern.Selects(bean); };
  return std::ranges::any_of(included_, selects) && std::ranges::none_of(excluded_, selects);
}

bool Selection::Has(const ObjectName& bean, std::string_view attribute) const {
  const auto lists = [&](const auto& entry) {
    return entry.first.IsSameAs(bean) && std::ranges::count(*entry.second, attribute) != 0;
  };
  if (bean.text() == "java.lang:type=Runtime" && std::ranges::count(kHiddenOfRuntime, attribute) != 0) return false;
  return std::ranges::none_of(excluded_attributes_, lists) &&
         (included_attributes_.empty() || std::ranges::any_of(included_attributes_, lists));
}

const Customizer* Selection::CustomizerOf(const ObjectName& bean) const {
  const auto has = [&](const auto& wanted) { return FindProperty(bean.properties(), wanted.first) == wanted.second; };
  const auto found = std::ranges::find_if(options_.customizers, [&](const Customizer& one) {
    return one.filter.domain == bean.domain() && std::ranges::all_of(one.filter.properties, has);
  });
  return found != options_.customizers.end() ? &*found : nullptr;
}

}  // namespace jvm_exporter
