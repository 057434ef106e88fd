#include "exporter/scrape/legacy_names.h"

#include <algorithm>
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

const Family* LegacyFamily(const Family& family) {
  const auto* alias = std::ranges::find(kAliases, &family, &Alias::current);
  return alias != kAliases.end() ? &alias->legacy : nullptr;
}

}  // namespace jvm_exporter
