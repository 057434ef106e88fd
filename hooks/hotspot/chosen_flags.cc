#include <algorithm>
#include <set>
#include <stdexcept>
#include <vector>

#include "hooks/hotspot/sources.h"
#include "hooks/hotspot/vm_flags.h"
#include "hooks/source/warn.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {

void CheckFlagName(const std::string& name) {
  constexpr std::string_view kAllowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  if (!name.empty() && name.find_first_not_of(kAllowed) == std::string::npos) return;
  throw std::invalid_argument(
      "give a flag's name alone, as in MaxHeapSize or UseG1GC, with no -XX:, value or wildcard");
}

std::unique_ptr<Source> MakeChosenFlags(const SourceContext& context) {
  constexpr std::size_t kLongestValue = 512;
  const VmFlags& flags = context.hotspot->flags();
  const auto& names = context.settings.Get<std::vector<std::string>>("names");
  const auto strings = std::make_shared<Snapshot>();
  std::vector<VmFlags::Flag> polled;
  std::string unknown;
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const std::optional<VmFlags::Flag> flag = flags.Find(name);
    if (!flag) {
      unknown += " " + name;
    } else if (flag->kind == VmFlags::Kind::kString) {
      strings->Add(family::kFlag, {name, flag->Text().substr(0, kLongestValue)}, 1);
    } else {
      polled.push_back(*flag);
    }
  }
  if (!unknown.empty()) Warn("collectors.vm_flags.names: left out, because this JVM has no such flag:" + unknown);
  return SourceOf([strings, polled](Snapshot& out) {
    out.Share(strings);
    for (const VmFlags::Flag& flag : polled) out.Add(family::kFlag, {flag.name, flag.Text()}, 1);
  });
}

}  // namespace jvm_exporter
