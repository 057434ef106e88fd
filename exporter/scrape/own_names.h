#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace jvm_exporter {

using Stems = std::set<std::string, std::less<>>;

/// The names of the exporter's own families and samples, legacy ones too, without the suffixes that rules reserve. A
/// rule's family of such a name would clash in one format or another.
Stems OwnStems(bool without_the_jvms);

bool IsOwnName(std::string_view name);

/// As opposed to those that tell of the exporter itself.
bool TellsOfTheJvm(std::string_view name);

}  // namespace jvm_exporter
