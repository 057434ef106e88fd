#include "exporter/format/legacy_names.h"

#include <array>
#include <string_view>

#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

struct Alias {
  constexpr Alias(std::string_view name, const Family& family)
      : legacy{name, family.type, family.labels, family.help}, current(&family) {}

  Family legacy;
  const Family* current;
};

constexpr auto kAliases = std::to_array<Alias>({
    {"jvm_memory_bytes_used", family::kAreaUsed},
    {"jvm_memory_bytes_committed", family::kAreaCommitted},
    {"jvm_memory_bytes_max", family::kAreaMax},
    {"jvm_memory_bytes_init", family::kAreaInit},
    {"jvm_memory_pool_bytes_used", family::kPoolUsed},
    {"jvm_memory_pool_bytes_committed", family::kPoolCommitted},
    {"jvm_memory_pool_bytes_max", family::kPoolMax},
    {"jvm_memory_pool_bytes_init", family::kPoolInit},
    {"jvm_info", family::kRuntimeInfo},
    {"jvm_classes_loaded", family::kClassesCurrent},
});

}  // namespace

void AddLegacyNames(Snapshot& snapshot) {
  for (const Alias& alias : kAliases) {
    const auto series = snapshot.Find(*alias.current);
    snapshot.Append(alias.legacy, {series.begin(), series.end()});
  }
}

}  // namespace jvm_exporter
